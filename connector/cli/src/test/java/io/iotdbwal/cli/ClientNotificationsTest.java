package io.iotdbwal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.client.ResyncNotification;
import io.iotdbwal.connect.control.NotificationRecords;
import io.iotdbwal.connect.json.StreamingJsonConverter;
import io.iotdbwal.node.Region;
import io.iotdbwal.source.Notification;
import io.iotdbwal.source.RegionIdentity;
import io.iotdbwal.source.ResyncReason;
import io.iotdbwal.testing.States;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The client's parser against the plugin's values. No other module's unit tests see both. */
class ClientNotificationsTest {
  static Stream<Converter> converters() {
    return Stream.of(new StreamingJsonConverter(), json(true), json(false));
  }

  @ParameterizedTest
  @MethodSource("converters")
  void everyFieldArrives(Converter converter) {
    Struct value =
        NotificationRecords.value(
            new RegionIdentity("plant", "88d4", 7, new Region("root.温度-1", "root.温度", 1), "ms"),
            new Notification(
                "r1",
                Notification.Type.IN_PROGRESS,
                ResyncReason.REPAIR,
                List.of(Notification.Cause.GAP, Notification.Cause.UNLOGGED_DELETE),
                new TimeRange(-5, Long.MAX_VALUE - 1),
                42,
                Notification.Clear.PROVEN_DELETES,
                List.of("a"),
                List.of("b", "c"),
                "two\n\"lines\"",
                1000),
            9L);

    assertThat(ResyncNotification.parse(converter.fromConnectData("t", value.schema(), value)))
        .isEqualTo(
            new ResyncNotification(
                "r1",
                "IN_PROGRESS",
                "plant",
                "88d4",
                7,
                "root.温度-1",
                "root.温度",
                "repair",
                List.of("gap", "unlogged_delete"),
                -5L,
                Long.MAX_VALUE - 1,
                42,
                "proven_deletes",
                List.of("a"),
                List.of("b", "c"),
                List.of(),
                "two\n\"lines\"",
                Instant.ofEpochSecond(1),
                9L));
    assertThat(ResyncNotification.class.getRecordComponents())
        .hasSameSizeAs(value.schema().fields());
  }

  @Test
  void aRealSnapshotsNotificationsCountItsRows() {
    try (LogLines log = new LogLines(Notification.class.getName())) {
      Run run = Run.of("dump", States.dataNode("iotdb-2.0.12/tree"), "--set=snapshot.mode=initial");

      List<ResyncNotification> all =
          log.lines().stream()
              .map(line -> ResyncNotification.parse(line.substring("INFO ".length())))
              .toList();
      assertThat(all).map(ResyncNotification::type).startsWith("STARTED").endsWith("COMPLETED");
      assertThat(all)
          .allSatisfy(
              each ->
                  assertThat(each)
                      .returns("initial", ResyncNotification::reason)
                      .returns(null, ResyncNotification::from)
                      .returns(null, ResyncNotification::message));
      assertThat(
              all.stream()
                  .filter(it -> it.type().equals("COMPLETED"))
                  .mapToLong(ResyncNotification::rows)
                  .sum())
          .isEqualTo(run.out().lines().count());
    }
  }

  private static Converter json(boolean schemas) {
    JsonConverter converter = new JsonConverter();
    converter.configure(Map.of("schemas.enable", schemas), false);
    return converter;
  }
}
