package io.iotdbwal.testing.servers;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Finds the programs of an installed PostgreSQL server. */
final class PostgresPrograms {
  private static final String PROPERTY = "postgresql.bin";
  private static final Path DEBIAN = Path.of("/usr/lib/postgresql");

  private PostgresPrograms() {}

  /** The folder that {@code -Dpostgresql.bin} names, else Debian's newest, else one on the PATH. */
  static Path folder() {
    String chosen = System.getProperty(PROPERTY);
    Stream<Path> candidates =
        chosen == null ? Stream.concat(debian(), onPath()) : Stream.of(Path.of(chosen));
    return candidates
        .filter(PostgresPrograms::isComplete)
        .findFirst()
        .orElseThrow(
            () ->
                new SandboxException(
                    "No PostgreSQL server is installed in "
                        + (chosen == null ? DEBIAN + " or on the PATH" : chosen)
                        + ". Install one (apt-get install postgresql), or set the system property "
                        + PROPERTY
                        + " to the folder with initdb, postgres, pg_ctl, pg_isready and psql"))
        .toAbsolutePath();
  }

  private static Stream<Path> debian() {
    return SandboxFiles.list(DEBIAN).stream()
        .filter(release -> release.getFileName().toString().matches("\\d+"))
        .sorted(
            Comparator.comparingInt((Path dir) -> Integer.parseInt(dir.getFileName().toString()))
                .reversed())
        .map(release -> release.resolve("bin"));
  }

  private static Stream<Path> onPath() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(Path::of);
  }

  private static boolean isComplete(Path dir) {
    return Stream.of("initdb", "postgres", "pg_ctl", "pg_isready", "psql")
        .allMatch(program -> Files.isExecutable(dir.resolve(program)));
  }
}
