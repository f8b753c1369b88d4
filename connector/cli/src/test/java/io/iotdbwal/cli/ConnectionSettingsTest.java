package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.iotdbwal.connection.ConnectionSettings;
import io.iotdbwal.testing.Corpus;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How the commands take the connection's keys, while IoTDB is down. */
class ConnectionSettingsTest {
  @TempDir Path folder;

  /** Holds a port on which nothing listens. */
  @AutoClose private final Socket port = new Socket();

  private Path settings;

  @BeforeEach
  void install() throws IOException {
    port.bind(new InetSocketAddress("127.0.0.1", 0));
    Path node = Corpus.copy("iotdb-2.0.10/tree-types", folder.resolve("data"));
    settings =
        Files.writeString(
            folder.resolve("connector.properties"),
            """
            slot.mode=off
            iotdb.datanode.dir=%s
            iotdb.node.urls=127.0.0.1:%d
            iotdb.user=reader
            iotdb.password=Secret_1
            """
                .formatted(node, port.getLocalPort()));
  }

  @Test
  void unreachableIotdbIsOnlyAWarning() {
    Run run = run("doctor", "name=plant");
    assertThat(run.rows())
        .anyMatch(row -> row.startsWith("WARN connection Cannot reach IoTDB at 127.0.0.1:"));
    assertThat(run.status()).isZero();
    assertThat(run.out() + run.err()).doesNotContain("Secret_");
  }

  @ParameterizedTest
  @ValueSource(strings = {"iotdb.password", "iotdb.ssl.truststore.password"})
  void passwordIsRefusedOnTheCommandLineAndNotRepeated(String key) {
    Run run = run("doctor", key + "=Secret_2");
    run.assertRefused("--set does not take " + key, "${env:VARIABLE}");
    assertThat(run.err()).doesNotContain("Secret_");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          iotdb.node.urls=db                      | iotdb.node.urls is not valid      | host:port
          iotdb.password=                         | iotdb.password cannot be ""       | needs a value
          iotdb.user=                             | iotdb.user cannot be ""           | needs a value
          iotdb.ssl.truststore.password=${env:A}  | truststore.location is not set    | not use TLS
          """)
  void wrongSettingIsNamedAndTheOtherChecksStillRun(String setting, String problem, String remedy) {
    Run run = run("doctor", setting);
    assertThat(run.out()).contains(problem, remedy).doesNotContain("Secret_");
    assertThat(run.rows())
        .contains("unchecked connection Its settings are not valid")
        .anyMatch(row -> row.startsWith("ok files"));
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void kafkasOwnProvidersFillInCredentials() throws IOException {
    Path secrets = Files.writeString(folder.resolve("secrets"), "user=other\npassword=Secret_3\n");
    Files.writeString(Files.createDirectory(folder.resolve("mount")).resolve("pw"), "Secret_4\n");

    assertThat(connection("iotdb.user", "${file:" + secrets + ":user}").user()).isEqualTo("other");
    assertThat(password("${file:" + secrets + ":password}")).isEqualTo("Secret_3");
    assertThat(password("${directory:" + folder.resolve("mount") + ":pw}")).isEqualTo("Secret_4");
    assertThat(password("${env:PATH}")).isEqualTo(System.getenv("PATH"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"${vault:a:b}", "${env:IOTDB_WAL_UNSET}", "${file:FOLDER/none:b}"})
  void placeholderThatCannotBeFilledInStopsOnlyWhatConnects(String placeholder) {
    String value = placeholder.replace("FOLDER", folder.toString());
    assertThatThrownBy(() -> password(value))
        .hasMessageContainingAll("Cannot fill in", "--set 'iotdb.password=${env:VARIABLE}'");
    assertThat(run("doctor", "iotdb.password=" + value).rows())
        .anyMatch(row -> row.startsWith("unchecked connection Cannot fill in"));
    assertThat(run("dump", "iotdb.password=" + value)).isEqualTo(run("dump", "name=plant"));
  }

  private String password(String value) throws IOException {
    return connection("iotdb.password", value).password();
  }

  private ConnectionSettings connection(String key, String value) throws IOException {
    var read = ConfigFile.read(settings).settings();
    read.put(key, value);
    return Settings.connection(Settings.parse(read));
  }

  private Run run(String command, String setting) {
    return Run.of(command, "--config", settings, "--set", setting);
  }
}
