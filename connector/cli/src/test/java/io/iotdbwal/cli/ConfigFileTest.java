package io.iotdbwal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.testing.Corpus;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
  private static final Path SHIPPED = Path.of(System.getProperty("iotdbwal.root"), "config");
  private static final Path NODE = Corpus.dataNode("iotdb-2.0.10/live");

  @TempDir Path temp;

  @ParameterizedTest
  @CsvSource({
    "UTF-8,false",
    "UTF-8,true",
    "UTF-16LE,true",
    "UTF-16BE,true",
    "UTF-16LE,false",
    "UTF-16BE,false",
    "ISO-8859-1,false"
  })
  void shippedFilesSurviveAnyEditor(String charset, boolean mark) throws IOException {
    Map<String, String> expected =
        new HashMap<>(parse(Files.readAllBytes(SHIPPED.resolve("connector.json"))));
    assertThat(expected).containsEntry("name", "plant").containsKey("iotdb.datanode.dir");
    expected.put("iotdb.datanode.dir", "/opt/müller söhne/data/datanode");
    for (String name : new String[] {"connector.json", "connector.properties"}) {
      for (String end : new String[] {"\n", " \t\r\n", "\r"}) {
        String text =
            Files.readString(SHIPPED.resolve(name))
                .replace("/opt/iotdb/", "/opt/müller söhne/")
                .replace("\n", end);
        byte[] saved = ((mark ? "\ufeff" : "") + text).getBytes(Charset.forName(charset));
        assertThat(parse(saved)).as(name).isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"name\": \"温度\", \"tasks.max\": 2, \"a\": true, \"b\": null}",
        "{\"name\": \"温度\", \"config\": {\"tasks.max\": 2, \"a\": \"true \"}}",
        "{\"name\": \"温度\", \"config\": {\"name\": \"温度\", \"tasks.max\": \"2\", \"a\": true},"
            + " \"tasks\": [{\"task\": 0}], \"type\": \"source\"}",
        "name = 温度\u00a0\n\u00a0\ntasks.max: 2\na=true\na=true ",
        "name=温度\r\n\ufeff# joined\r\ntasks.max=2\r\na=true\r\n\u001a",
        "{\"name\": \"温度\", \"tasks.max\": 2, \"a\": true, \"a\": true}\u001a",
        "name=\\u6e29\\u5ea6\n! remark\n  tasks.max 2\n\ufeffa=tr\\\n  ue"
      })
  void everyFormGivesTheSameSettings(String text) throws IOException {
    assertThat(parse(text.getBytes(UTF_8)))
        .isEqualTo(Map.of("name", "温度", "tasks.max", "2", "a", "true"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          slot.mode=link~slot.mode=off               | "slot.mode" is set twice
          {"name": "a", "config": {"name": "b"}}     | "name" is set twice
          {"slot.dir": ["a"]}                        | one comma-separated string
          {"configs": {"a": 1}}                      | "configs" is an object
          {~"a": 1~"b": 2}                           | not valid JSON at line 3
          {"a": 1                                    | not valid JSON
          {"a": 1,}                                  | no comma after the last setting
          // remark~{"a": 1}                         | JSON has no comments
          ```json~{"a": 1}~```                       | Markdown code fence
          {"a": 1} {"a": 1}                          | holds one connector
          [{"a": 1}]                                 | must hold one connector
          slot.dir=C:\\users                         | Write each backslash twice
          '# nothing'                                | holds no settings
          record.fromat=row                          | "record.fromat". Did you mean record.format?
          Topic.Prefix=a                             | Did you mean topic.prefix?
          slot_max_bytes=1                           | Did you mean slot.max.bytes?
          wal.dirs=/a                                | Did you mean iotdb.wal.dirs?
          task.max=1                                 | Did you mean tasks.max?
          producer.overide.acks=all                  | Did you mean producer.override.acks?
          record.format=tabelt                       | cannot be "tabelt". Did you mean tablet?
          slot.max.bytes=10G                         | cannot be "10G". It must be a whole number
          max.batch.size=0                           | cannot be "0". It must be at least 1
          record.max.bytes=1                         | cannot be "1". It must be at least 4096
          gap.topic=iotdb-heartbeat                  | "iotdb-heartbeat". Gap events need a topic
          tasks.max=0                                | tasks.max cannot be "0"
          connector.class=IoTDBSource                | Did you mean io.iotdbwal.connect.
          slot.dir=${env:SLOT}                       | only a worker can fill in
          """)
  void faultsAreNamed(String text, String message) throws IOException {
    Path file = Files.writeString(temp.resolve("settings"), text.replace('~', '\n'));
    Run.of("dump", "--config", file, NODE).assertRefused(message);
  }

  /** A detector that ranks encodings by language gets such files wrong. */
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "ISO-8859-1"})
  void oneAccentInAShortFileIsReadAsWritten(String charset) throws IOException {
    String comment = "# This is the connector for the station, and the one that the team tests.\n";
    for (String name : List.of("werk-süd", "Größe", "café", "µs", "þór", "25°C")) {
      for (String form : List.of("name=@", "name=@\n", comment + "name=@\n", "{\"name\":\"@\"}")) {
        String text = form.replace("@", name);
        assertThat(parse(text.getBytes(charset))).as(text).isEqualTo(Map.of("name", name));
      }
    }
  }

  @Test
  void whatIsNoSettingsFileIsRefused() {
    Run.of("dump", "--config", temp, NODE).assertRefused("is a folder");
    Run.of("dump", "--config", temp.resolve("none"), NODE).assertRefused("does not exist");
    Run.of("dump", "--config", NODE.resolve("wal/vat48-3/_0-0-1.wal")).assertRefused("not text");
    Run.of("dump", "--set", "topic.prefix", NODE).assertRefused("KEY=VALUE");
    Run.of("dump", "--set=a=1", "--set=a=2", NODE).assertRefused("two different values");
  }

  @Test
  void connectsOwnKeysAndAnyLetterCaseAreFine() throws IOException {
    Path file =
        Files.writeString(
            temp.resolve("settings"),
            """
            connector.class=IoTDBWalSource
            transforms=route
            transforms.route.type=a.B
            key.converter=a.C
            value.converter.schemas.enable=false
            errors.log.enable=true
            exactly.once.support=required
            producer.override.sasl.jaas.config=${file:/secrets:jaas}
            record.format=ROW
            skipped.operations=Insert
            """);

    Run run = Run.of("dump", "--config", file, NODE);

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out()).doesNotContain("\"insert\"");
  }

  private Map<String, String> parse(byte[] saved) throws IOException {
    return ConfigFile.read(Files.write(temp.resolve("saved"), saved)).settings();
  }
}
