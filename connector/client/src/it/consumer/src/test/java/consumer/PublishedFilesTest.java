package consumer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;

/** The staged repository has what a public one asks for, and this project runs on its jars. */
class PublishedFilesTest {
  private static final Path GROUP = Path.of(System.getProperty("staged"), "io", "iotdbwal");
  private static final String VERSION = System.getProperty("staged.version");

  @ParameterizedTest
  @CsvSource({
    "client, io.iotdbwal.client.GapAwareConsumer",
    "model, io.iotdbwal.change.PathPattern"
  })
  void theJarInUseIsStagedWithItsSourcesAndJavadoc(String module, Class<?> type) throws Exception {
    Path inUse = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    String entry = type.getName().replace('.', '/');

    assertEquals(-1, Files.mismatch(inUse, staged(module, ".jar")));
    assertHolds(staged(module, "-sources.jar"), entry + ".java");
    assertHolds(staged(module, "-javadoc.jar"), entry + ".html");
  }

  @ParameterizedTest
  @ValueSource(strings = {"client", "model"})
  void thePomStandsAlone(String module) throws Exception {
    assertEquals("0", inPom(module, "count(/project/parent)"));
    assertFalse(Files.readString(staged(module, ".pom")).contains("${"));
    assertEquals(VERSION, inPom(module, "/project/version"));
    assertEquals("iotdb-wal " + module, inPom(module, "/project/name"));
    assertFalse(inPom(module, "/project/description").isBlank());
    assertEquals("Apache-2.0", inPom(module, "//license/name"));
  }

  @Test
  void kafkaIsLeftToTheUser() throws Exception {
    assertEquals("provided", inPom("client", "//dependency[artifactId='kafka-clients']/scope"));
  }

  private static Path staged(String module, String suffix) {
    String artifact = "iotdb-wal-" + module;
    return GROUP.resolve(artifact).resolve(VERSION).resolve(artifact + "-" + VERSION + suffix);
  }

  private static void assertHolds(Path jar, String entry) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      assertNotNull(zip.getEntry(entry), entry + " in " + jar);
    }
  }

  private static String inPom(String module, String path) throws Exception {
    Document pom =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(staged(module, ".pom").toFile());
    return XPathFactory.newInstance().newXPath().evaluate(path, pom);
  }
}
