package io.iotdbwal.testing.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL server from the installed programs, which keeps its port and its data over restarts.
 *
 * <p>PostgreSQL refuses to run as root, so root runs it as the user {@code postgres}. That user may
 * not reach the sandbox, so the data is in a temporary folder, which goes with the sandbox.
 */
public final class PostgresServer {
  private static final String ACCOUNT = "postgres";
  private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  /** As in {@link Tether}, standard input ends with the sandbox or with this JVM. */
  private static final String TETHER =
      """
      trap '' HUP INT TERM
      read -r _
      "$1" stop --mode=immediate --pgdata="$2/data"
      rm -rf "$2"
      """;

  /** A database, and its owner, who is not a superuser. The URL is JDBC's. */
  public record Database(String url, String user, String password) {}

  private final Path programs = PostgresPrograms.folder();
  private final int port = Ports.free();
  private final String superuserPassword = UUID.randomUUID().toString();
  private final List<String> options = new ArrayList<>(List.of("-h", Ports.HOST, "-k", ""));
  private final Path logFile;
  private final Path home;
  private final Process tether;
  private @Nullable Process server;

  PostgresServer(String name, Path dir) {
    logFile = SandboxFiles.createDirectories(dir).resolve(name + ".log");
    try {
      // Root's own temporary folder may be as closed to others as the sandbox is.
      Path temporary = Path.of(ROOT ? "/tmp" : System.getProperty("java.io.tmpdir"));
      home = Files.createTempDirectory(temporary, "iotdb-wal-postgres-");
      Files.writeString(home.resolve("password"), superuserPassword);
      if (ROOT) {
        var users = home.getFileSystem().getUserPrincipalLookupService();
        Files.setOwner(home, users.lookupPrincipalByName(ACCOUNT));
        Files.setOwner(home.resolve("password"), Files.getOwner(home));
      }
    } catch (IOException e) {
      throw new SandboxException("Cannot make a folder for PostgreSQL", e);
    }
    tether = launch("sh", "-c", TETHER, "tether", program("pg_ctl"), home.toString());
  }

  /** Changes a setting of {@code postgresql.conf}, from the next start on. */
  public synchronized PostgresServer setting(String name, String value) {
    options.addAll(List.of("-c", name + "=" + value));
    return this;
  }

  /** Starts the server without waiting for it. The first call creates its files. */
  public synchronized PostgresServer start() {
    if (!tether.isAlive() || isRunning()) {
      throw new SandboxException("PostgreSQL is running already, or its sandbox is closed");
    }
    if (server == null) {
      run(
          "initdb",
          "--username=" + ACCOUNT,
          "--pwfile=password",
          "--auth=scram-sha-256",
          "--encoding=UTF8",
          "--locale=C",
          "--no-sync");
    }
    server = launch(program("postgres"), options.toArray(String[]::new));
    return this;
  }

  /** Waits until the server accepts connections, which is after any recovery. */
  public PostgresServer awaitReady() {
    Wait.until(
        "PostgreSQL to accept connections (see " + logFile + ")",
        () -> {
          if (!isRunning()) {
            throw failure("PostgreSQL is not running");
          }
          return awaitExit(launch(program("pg_isready"), "--quiet")) == 0;
        });
    return this;
  }

  /** A fast shutdown: open transactions are rolled back, and a checkpoint is written. */
  public void stop() {
    shutDown("fast");
  }

  /** An immediate shutdown: the next start recovers as after a crash. */
  public void kill() {
    shutDown("immediate");
  }

  public synchronized boolean isRunning() {
    return server != null && server.isAlive();
  }

  /** Creates a database, and a user of the same name who owns it. */
  public Database createDatabase(String name) {
    requirePlain(name);
    String password = UUID.randomUUID().toString();
    run(
        "psql",
        "--no-psqlrc",
        "--set=ON_ERROR_STOP=1",
        "--command=CREATE USER \"%s\" PASSWORD '%s'".formatted(name, password),
        "--command=CREATE DATABASE \"%s\" OWNER \"%s\"".formatted(name, name));
    return new Database(
        "jdbc:postgresql://" + Ports.HOST + ":" + port + "/" + name, name, password);
  }

  /** Drops a database even if it is in use, which also writes a checkpoint. */
  public void dropDatabase(String name) {
    requirePlain(name);
    run("psql", "--no-psqlrc", "--command=DROP DATABASE \"%s\" WITH (FORCE)".formatted(name));
  }

  /** All that the server and its programs have printed so far. */
  public String log() {
    return SandboxFiles.read(logFile);
  }

  /** Ends the server for good, and deletes its data. */
  synchronized void retire() {
    try {
      tether.getOutputStream().close();
    } catch (IOException e) {
      throw new SandboxException("Cannot end PostgreSQL", e);
    }
    awaitExit(tether);
    if (server != null) {
      // A server that is still starting has no process id on file for pg_ctl.
      awaitExit(server.destroyForcibly());
    }
  }

  private static void requirePlain(String name) {
    if (!name.matches("\\w+")) {
      throw new SandboxException("A database's name takes letters, digits and _ only: " + name);
    }
  }

  private synchronized void shutDown(String mode) {
    if (server != null && server.isAlive()) {
      run("pg_ctl", "stop", "--mode=" + mode);
      awaitExit(server);
    }
  }

  private void run(String program, String... arguments) {
    int status = awaitExit(launch(program(program), arguments));
    if (status != 0) {
      throw failure(program + " ended with status " + status);
    }
  }

  private Process launch(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(
          List.of("setpriv", "--reuid=" + ACCOUNT, "--regid=" + ACCOUNT, "--init-groups"));
    }
    command.add(program);
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile.toFile()));
    var environment = builder.environment();
    // The caller's own settings could point the programs at another server.
    environment.keySet().removeIf(variable -> variable.startsWith("PG"));
    environment.put("HOME", home.toString());
    environment.put("PGDATA", home.resolve("data").toString());
    environment.put("PGHOST", Ports.HOST);
    environment.put("PGPORT", String.valueOf(port));
    environment.put("PGUSER", ACCOUNT);
    environment.put("PGPASSWORD", superuserPassword);
    try {
      return builder.start();
    } catch (IOException e) {
      throw new SandboxException("Cannot start " + program, e);
    }
  }

  private int awaitExit(Process process) {
    try {
      if (!process.waitFor(Wait.TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
        process.destroyForcibly();
        throw failure("A program of PostgreSQL did not end");
      }
      return process.exitValue();
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }

  private String program(String name) {
    return programs.resolve(name).toString();
  }

  private SandboxException failure(String what) {
    return SandboxException.quoting(what, logFile, log());
  }
}
