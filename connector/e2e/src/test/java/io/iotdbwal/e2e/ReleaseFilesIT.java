package io.iotdbwal.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.Checkout;
import io.iotdbwal.testing.servers.JsonText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The checksums and the SBOM beside each download describe it. */
class ReleaseFilesIT {
  private static final String VERSION = System.getProperty("iotdbwal.version");
  private static final String JAR =
      Path.of(System.getProperty("java.home"), "bin", "jar").toString();

  enum Download {
    RELEASE("cli", "iotdb-wal", ".tar.gz", "tar"),
    PLUGIN("plugin", "iotdb-wal-plugin", ".zip", JAR),
    SINK("sink", "iotdb-wal-sink", ".zip", JAR);

    final Path archive;
    final Path sbom;
    final String unpacker;

    Download(String module, String name, String extension, String unpacker) {
      Path target = Checkout.root().resolve("connector/" + module + "/target");
      this.archive = target.resolve(name + "-" + VERSION + extension);
      this.sbom = target.resolve(name + "-" + VERSION + ".cdx.json");
      this.unpacker = unpacker;
    }
  }

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void checksumsMatch(Download download) throws Exception {
    Path archive = download.archive;
    for (int bits : List.of(256, 512)) {
      assertThat(Path.of(archive + ".sha" + bits))
          .hasContent(digest("SHA-" + bits, archive) + " *" + archive.getFileName());
    }
  }

  @ParameterizedTest
  @EnumSource
  @DisabledIfSystemProperty(named = "quick", matches = ".*", disabledReason = "makes no SBOM")
  void theSbomListsExactlyTheJarsOfTheArchive(Download download) throws Exception {
    ProcessBuilder unpack =
        new ProcessBuilder(download.unpacker, "xf", download.archive.toString());
    assertThat(unpack.directory(folder.toFile()).inheritIO().start().waitFor()).isZero();
    JsonNode sbom = JsonText.parse(Files.readString(download.sbom));
    assertThat(sbom.path("bomFormat").asText()).isEqualTo("CycloneDX");

    // The module's own jar is the subject of the SBOM, which gives no hash for that.
    JsonNode subject = sbom.at("/metadata/component");
    assertThat(subject.path("version").asText()).isEqualTo(VERSION);
    Map<String, String> listed = new HashMap<>();
    listed.put(
        fileName(subject), digest("SHA-256", download.sbom.resolveSibling(fileName(subject))));
    sbom.path("components").forEach(each -> listed.put(fileName(each), sha256(each)));

    Map<String, String> held = new HashMap<>();
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path jar : tree.filter(file -> file.toString().endsWith(".jar")).toList()) {
        held.put(digest("SHA-256", jar), jar.getFileName().toString());
      }
    }
    assertThat(held).hasSizeGreaterThan(1);
    assertThat(listed.values())
        .as("the hashes of %s, against those of %s", listed, held)
        .containsExactlyInAnyOrderElementsOf(held.keySet());
  }

  private static String fileName(JsonNode component) {
    return component.required("name").asText()
        + "-"
        + component.required("version").asText()
        + ".jar";
  }

  private static String sha256(JsonNode component) {
    return component
        .path("hashes")
        .valueStream()
        .filter(hash -> hash.path("alg").asText().equals("SHA-256"))
        .map(hash -> hash.path("content").asText())
        .findAny()
        .orElseThrow(() -> new AssertionError("No SHA-256 in " + component));
  }

  private static String digest(String algorithm, Path file) throws Exception {
    return HexFormat.of()
        .formatHex(MessageDigest.getInstance(algorithm).digest(Files.readAllBytes(file)));
  }
}
