package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.connect.config.RiskySettings;
import io.iotdbwal.connect.config.RiskySettings.Risk;
import io.iotdbwal.connect.record.TopicNames;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case changes the shipped settings. {@code ~} stands for {@code topic.creation.}. */
class RiskySettingsTest {
  private static final String GROUP =
      "~groups=gaps,notifications,heartbeat,g ~g.cleanup.policy=compact";
  private static final String CONNECTED = "iotdb.node.urls=127.0.0.1:1";
  private static final String FLAT =
      "record.format=flat snapshot.mode=initial key.converter=JsonConverter";
  private static final String BY_TOPIC =
      "transforms=t transforms.t.predicate=p"
          + " predicates.p.type=org.apache.kafka.connect.transforms.predicates.TopicNameMatches";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "producer.override.acks=0; true; acks=0",
        "producer.override.acks=1; true; acks=1",
        "~default.cleanup.policy=delete,Compact; true; Data topics",
        GROUP + " ~g.include=iotdb\\..*; true; Data topics",
        GROUP + " ~g.include=other,iotdb.root.plant; true; Data topics",
        GROUP + " ~g.include=.*; true; Data topics",
        "~gaps.cleanup.policy=compact; true; last event of each region",
        "~gaps.retention.ms=1000; false; may delete events",
        "~gaps.retention.bytes=1000; false; may delete events",
        "~gaps.exclude=.*gaps; false; may delete events",
        "topic.prefix=plant ~gaps.include=iotdb-gaps; false; \"plant-gaps\", if the worker creates it",
        "topic.prefix=a.b.c notification.enabled.channels=log; false; \"a.b.c-gaps\", if the worker creates it",
        "gap.topic=losses; false; \"losses\", if the worker creates it",
        "~groups=notifications,heartbeat; false; \"iotdb-gaps\", if the worker creates it",
        "~notifications.cleanup.policy=compact; true; last notification of each region",
        "~notifications.retention.ms=1000; false; may delete notifications",
        "notification.sink.topic.name=news; false; \"news\", if the worker creates it",
        CONNECTED + " ~catalog.include=iotdb-schema; false; \"iotdb-devices\", if the worker",
        CONNECTED
            + " catalog.topics=schema ~catalog.cleanup.policy=compact,delete; false; only record",
        CONNECTED + " slot.mode=off snapshot.mode=no_data; false; misses what was dropped",
        CONNECTED
            + " "
            + BY_TOPIC
            + " predicates.p.pattern=iotdb-(gaps|heartbeat|notifications) transforms.t.negate=true; false; to \"iotdb-schema\" and \"iotdb-devices\"",
        CONNECTED
            + " "
            + BY_TOPIC
            + " predicates.p.type=RecordIsTombstone; false; to \"iotdb-schema\" and \"iotdb-devices\".",
        "record.key=device; false; sends rows but no clear",
        FLAT + " snapshot.mode=when_needed; false; no clear, since record.format=flat",
        FLAT + " record.key=region; false; record.key has no effect",
        FLAT + " key.converter=; false; keys are structs",
        FLAT + " key.converter=org.apache.kafka.connect.storage.StringConverter; false; structs",
        FLAT + " ~default.cleanup.policy=compact; true; \"iotdb-deletes\" would be compacted",
        FLAT + " ~default.cleanup.policy=compact skipped.operations=delete; false; cells that only",
        FLAT + " " + GROUP + " ~g.include=.*deletes; true; last delete of each region",
        FLAT + " " + GROUP + " ~g.include=iotdb\\..*; false; cells that only earlier ones set",
        "skipped.operations=insert; false; snapshot.mode has no effect",
        BY_TOPIC
            + " predicates.p.pattern=iotdb-(gaps|heartbeat) transforms.t.negate=true; false;"
            + " applies to \"iotdb-notifications\". One that drops or changes notifications",
        "~default.unclean.leader.election.enable=TRUE; false; lacks acknowledged records",
        "transforms=t; false; \"t\" also applies to \"iotdb-gaps\" and \"iotdb-heartbeat\"",
        BY_TOPIC + " predicates.p.pattern=iotdb-.*; false; also applies",
        BY_TOPIC
            + " predicates.p.pattern=iotdb-gaps transforms.t.negate=true; false; to \"iotdb-he",
        BY_TOPIC + " predicates.p.type=HasHeaderKey transforms.t.negate=true; false; also applies"
      })
  void findsTheOneRisk(String changes, boolean certain, String problem) throws IOException {
    List<Risk> risks = RiskySettings.in(shippedWith(changes));

    assertThat(risks).extracting(Risk::certain).containsExactly(certain);
    assertThat(risks.get(0).problem()).contains(problem);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "producer.override.acks=all",
        CONNECTED + " topic.prefix=plant",
        CONNECTED + " topic.prefix=acme.plant",
        "gap.topic=losses ~gaps.include=losses",
        "producer.override.acks=-1",
        "~heartbeat.cleanup.policy=compact",
        "~heartbeat.cleanup.policy=compact ~heartbeat.include=.*heartbeat",
        "~gaps.retention.bytes=-1",
        "~unlisted.cleanup.policy=compact ~unlisted.include=.*",
        GROUP + " ~g.include=other.*",
        GROUP + " ~g.include=(",
        FLAT,
        GROUP + " ~g.include=iotdb-deletes",
        "transforms=",
        "notification.enabled.channels=log ~notifications.retention.ms=1000",
        BY_TOPIC
            + " predicates.p.pattern=iotdb-(gaps|heartbeat) transforms.t.negate=true"
            + " notification.enabled.channels=log,jmx",
        BY_TOPIC
            + " predicates.p.pattern=iotdb-(gaps|heartbeat|notifications) transforms.t.negate=true",
        BY_TOPIC + " predicates.p.pattern=iotdb\\..*",
        BY_TOPIC + " predicates.p.type=RecordIsTombstone",
        BY_TOPIC + " predicates.p.type=com.example.IsData"
      })
  void raisesNoFalseAlarm(String changes) throws IOException {
    assertThat(RiskySettings.in(shippedWith(changes))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"iotdb", "a", "acme.plant", "acme_plant-1", "x-gaps", ".a"})
  void theShippedGroupsTakeTheirOwnTopicsAndNoData(String prefix) throws IOException {
    Map<String, String> settings = shippedWith("topic.prefix=" + prefix);
    Map<String, String> groups =
        Map.of(
            "gaps", "gaps",
            "notifications", "notifications",
            "heartbeat", "heartbeat",
            "schema", "catalog",
            "devices", "catalog");

    groups.forEach(
        (ending, group) -> {
          assertThat(groupsOf(prefix + "-" + ending, settings)).containsExactly(group);
          for (String name : List.of(ending, "x-" + ending, "x".repeat(250) + "-" + ending)) {
            assertThat(groupsOf(TopicNames.ofTree(prefix, "root." + name), settings)).isEmpty();
            assertThat(groupsOf(TopicNames.ofTable(prefix, name, name), settings)).isEmpty();
          }
        });
    assertThat(groupsOf(prefix + "-deletes", settings)).isEmpty();
  }

  /** Connect splits an include at its commas, and matches the whole name. */
  private static List<String> groupsOf(String topic, Map<String, String> settings) {
    return Stream.of(settings.get("topic.creation.groups").split(","))
        .filter(
            group ->
                topic.matches(
                    settings.get("topic.creation." + group + ".include").replace(',', '|')))
        .toList();
  }

  @Test
  void theConnectorWarnsOfEachRiskAndStarts(@TempDir Path dir) throws IOException {
    Path node = RegionFolder.emptyDataNode(dir);
    Map<String, String> settings =
        shippedWith("producer.override.acks=0 ~heartbeat.include=x ~gaps.cleanup.policy=compact");
    settings.put("iotdb.datanode.dir", node.toString());
    settings.put("slot.mode", "off");
    settings.put("snapshot.mode", "no_data");
    IoTDBWalSourceConnector connector = new IoTDBWalSourceConnector();

    try (TaskRig log = new TaskRig(node)) {
      connector.start(settings);
      connector.stop();
      assertThat(log.warnings())
          .satisfiesExactly(
              acks -> assertThat(acks).contains("acks=0", "Remove the setting"),
              gaps -> assertThat(gaps).contains("compacted", "cleanup.policy=delete"));
    }
  }

  private static Map<String, String> shippedWith(String changes) throws IOException {
    Properties shipped = new Properties();
    Path file = Path.of(System.getProperty("iotdbwal.root"), "config", "connector.properties");
    try (Reader in = Files.newBufferedReader(file)) {
      shipped.load(in);
    }
    Map<String, String> settings = new HashMap<>();
    shipped.stringPropertyNames().forEach(key -> settings.put(key, shipped.getProperty(key)));
    for (String change : changes.replace("~", "topic.creation.").split(" ")) {
      String[] pair = change.split("=", 2);
      settings.put(pair[0], pair[1]);
    }
    return settings;
  }
}
