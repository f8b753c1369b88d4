package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each download lists exactly the third-party jars that it ships, and has their texts. */
class LicensesIT {
  private static final Path MODULES = Path.of(System.getProperty("iotdbwal.root"), "connector");
  private static final String VERSION = System.getProperty("iotdbwal.version");
  private static final Path JAR = Path.of(System.getProperty("java.home"), "bin", "jar");
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `(.+?)` .* \\| (.+) \\|$");
  private static final Pattern LEGAL_TEXT =
      Pattern.compile("(?i).*(licen[cs]e|notice|copying)[^/]*(?<!\\.class)");
  private static final Pattern OWN_LICENSE = Pattern.compile("(META-INF/)?LICENSE(\\.\\w+)?");
  private static final Pattern REFERENCE = Pattern.compile("\\((\\.\\./\\S+)\\)");

  @TempDir Path folder;

  @Test
  void pluginZip() throws Exception {
    unpack(JAR, "xf", MODULES.resolve("plugin/target/iotdb-wal-plugin-" + VERSION + ".zip"));
    assertCoveredWithCodecs(folder.resolve("iotdb-wal"));
  }

  @Test
  void sinkZip() throws Exception {
    unpack(JAR, "xf", MODULES.resolve("sink/target/iotdb-wal-sink-" + VERSION + ".zip"));
    assertCovered(folder.resolve("iotdb-wal-sink"));
  }

  @Test
  void releaseArchive() throws Exception {
    unpack("tar", "-xzf", MODULES.resolve("cli/target/iotdb-wal-" + VERSION + ".tar.gz"));
    Path archive = folder.resolve("iotdb-wal-" + VERSION);
    assertCoveredWithCodecs(archive);
    assertThat(archive.resolve("licenses/lz4-java/BUNDLED.txt")).content().contains("Yann Collet");
  }

  private static void assertCoveredWithCodecs(Path download) throws IOException {
    assertCovered(download);
    Path licenses = download.resolve("licenses");
    assertThat(licenses.resolve("zstd-jni/BUNDLED.txt")).content().contains("Luben Karavelov");
    assertThat(licenses.resolve("snappy-java/BUNDLED.txt")).content().contains("Google Inc.");
  }

  private static void assertCovered(Path download) throws IOException {
    Path licenses = download.resolve("licenses");
    Map<String, String> listed =
        ROW.matcher(Files.readString(licenses.resolve("README.md")))
            .results()
            .collect(Collectors.toMap(row -> row.group(1), row -> row.group(2)));
    List<Path> jars = files(download, "(?!iotdb-wal-).*\\.jar");
    assertThat(jars.stream().map(LicensesIT::artifact).distinct())
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(listed.keySet());
    for (Path jar : jars) {
      assertTexts(jar, listed.get(artifact(jar)), licenses);
    }

    for (Path note : files(licenses, "(BUNDLED|SOURCE)\\.txt")) {
      assertThat(listed).containsKey(note.getParent().getFileName().toString());
      assertThat(REFERENCE.matcher(Files.readString(note)).results())
          .allSatisfy(text -> assertThat(note.resolveSibling(text.group(1))).isNotEmptyFile());
    }
  }

  private static void assertTexts(Path jar, String licenseNames, Path licenses) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      List<String> texts =
          zip.stream().map(ZipEntry::getName).filter(LEGAL_TEXT.asMatchPredicate()).toList();
      for (String text : texts) {
        assertThat(licenses.resolve(artifact(jar)).resolve(text))
            .hasBinaryContent(zip.getInputStream(zip.getEntry(text)).readAllBytes());
      }
      if (texts.stream().noneMatch(OWN_LICENSE.asMatchPredicate())) {
        assertThat(licenseNames.split(", "))
            .as("%s carries no licence text, so src/licenses must have it", jar.getFileName())
            .anySatisfy(name -> assertThat(licenses.resolve(name + ".txt")).isNotEmptyFile());
      }
    }
  }

  private void unpack(Object... command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.of(command).map(Object::toString).toList())
            .directory(folder.toFile());
    assertThat(builder.inheritIO().start().waitFor()).isZero();
  }

  private static String artifact(Path jar) {
    String name = jar.getFileName().toString();
    return name.startsWith("jackson-core-3.")
        ? "jackson-core-3"
        : name.replaceFirst("(-\\d.*)?\\.jar", "");
  }

  private static List<Path> files(Path root, String nameRegex) throws IOException {
    try (Stream<Path> tree = Files.walk(root)) {
      return tree.filter(file -> file.getFileName().toString().matches(nameRegex)).toList();
    }
  }
}
