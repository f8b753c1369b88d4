package io.iotdbwal.e2e;

import static io.iotdbwal.e2e.Scenario.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.iotdbwal.e2e.Pipeline.GapCounts;
import io.iotdbwal.testing.servers.IotdbClient;
import io.iotdbwal.testing.servers.TopicReader;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The main job: whoever applies the records ends up with what SELECT returns. */
@ExtendWith(EndToEnd.class)
class ReplicaIT {
  private static final List<String> TYPES =
      List.of(
          "boolean",
          "int32",
          "int64",
          "float",
          "double",
          "text",
          "string",
          "blob",
          "date",
          "timestamp");
  private static final String COLUMNS =
      String.join(", ", TYPES.stream().map(type -> "c_" + type).toList());
  private static final List<String> PATTERNS =
      List.of("plain.c_int32", "aligned.*", "*.c_text", "**", "plain.c_text*", "aligned.*_int*");
  private static final long WEEK = Duration.ofDays(7).toMillis();

  private final Random random = new Random(2);

  @Test
  void recordsAppliedAcrossRollsDeletesAndARestartEqualSelect(Scenario s) {
    IotdbClient tree = s.closeAfter(s.node.tree());
    IotdbClient table = s.closeAfter(s.node.table(null));
    createSchemas(s, tree, table);
    Pipeline pipeline = s.pipeline("tasks.max", "2");
    pipeline.start();

    change(s, tree, table, 12);
    Replica treeCopy = new Replica();
    Replica tableCopy = new Replica("line", "unit");
    TopicReader treeTopic = s.closeAfter(s.broker.read(s.name + "\\.root\\..*"));
    TopicReader tableTopic = s.closeAfter(s.broker.read(s.name + "\\." + s.name + "\\.pump"));
    Runnable compare =
        () -> {
          treeTopic.drain(record -> treeCopy.apply(record.value()));
          tableTopic.drain(record -> tableCopy.apply(record.value()));
          assertThat(treeCopy.cells()).isNotEmpty().isEqualTo(Select.tree(tree, s.database));
          assertThat(tableCopy.cells()).isNotEmpty().isEqualTo(Select.pumps(table));
        };
    await("the copies to equal SELECT").untilAsserted(compare::run);

    change(s, tree, table, 6);
    s.worker.process().stop();
    s.worker.start();
    change(s, tree, table, 6);
    s.worker.awaitReady().rest().awaitRunning(s.name);
    change(s, tree, table, 12);
    await("the copies to equal SELECT after the restart").untilAsserted(compare::run);

    int files = s.node.walFiles(s.database).size() + s.node.walFiles(s.name).size();
    assertThat(s.node.walFiles(s.database)).hasSizeGreaterThan(5);
    assertThat(s.node.walFiles(s.name)).hasSizeGreaterThan(5);
    assertThat(treeCopy.deletes()).isGreaterThan(5);
    assertThat(tableCopy.deletes()).isGreaterThan(5);
    assertThat(pipeline.gapCounts()).isEqualTo(GapCounts.NONE);
    assertThat(pipeline.received.gaps()).isEmpty();
    s.report(
        "cells equal to SELECT", treeCopy.cells().size() + tableCopy.cells().size(),
        "deletes", treeCopy.deletes() + tableCopy.deletes(),
        "WAL files", files);
  }

  private static void createSchemas(Scenario s, IotdbClient tree, IotdbClient table) {
    String typed = String.join(", ", TYPES.stream().map(type -> "c_" + type + " " + type).toList());
    tree.execute("CREATE ALIGNED TIMESERIES " + s.database + ".aligned(" + typed + ")");
    for (String type : TYPES) {
      tree.execute("CREATE TIMESERIES " + s.database + ".plain.c_" + type + " " + type);
    }
    table.execute("CREATE DATABASE " + s.name);
    table.execute("USE " + s.name);
    table.execute(
        "CREATE TABLE pump(line STRING TAG, unit STRING TAG, "
            + typed.replace(",", " FIELD,")
            + " FIELD)");
  }

  /** Each round overwrites some rows, spans two time partitions, and ends with a delete. */
  private void change(Scenario s, IotdbClient tree, IotdbClient table, int rounds) {
    for (int round = 0; round < rounds; round++) {
      tree.execute(
          "INSERT INTO %s.plain(time, %s) VALUES %s".formatted(s.database, COLUMNS, rows("")));
      tree.execute(
          "INSERT INTO %s.aligned(time, %s) ALIGNED VALUES %s"
              .formatted(s.database, COLUMNS, rows("")));
      for (String tags : List.of("'a', 'u1', ", "'a', 'u2', ", "'b', 'u1', ")) {
        table.execute(
            "INSERT INTO pump(time, line, unit, %s) VALUES %s".formatted(COLUMNS, rows(tags)));
      }
      long from = time();
      String range = "time >= " + from + " AND time <= " + (from + random.nextInt(40));
      String path = PATTERNS.get(round % PATTERNS.size());
      tree.execute("DELETE FROM " + s.database + "." + path + " WHERE " + range);
      String tags =
          List.of("", "line = 'a' AND ", "line = 'b' AND unit = 'u1' AND ", "unit = 'u2' AND ")
              .get(round % 4);
      table.execute("DELETE FROM pump WHERE " + tags + range);
    }
  }

  private String rows(String tags) {
    return String.join(
        ", ",
        Stream.generate(this::time)
            .distinct()
            .limit(8)
            .map(time -> "(" + time + ", " + tags + values() + ")")
            .toList());
  }

  private long time() {
    return random.nextInt(2) * WEEK + random.nextInt(300);
  }

  private String values() {
    List<Object> values =
        Arrays.asList(
            random.nextBoolean(),
            random.nextInt(),
            random.nextLong(),
            random.nextInt(1000) / 4f,
            random.nextInt(1_000_000) / 4d,
            "'温度 " + random.nextInt(100) + "'",
            "'s" + random.nextInt(100) + "'",
            "X'%08x'".formatted(random.nextInt()),
            "'" + LocalDate.ofEpochDay(random.nextInt(40_000) - 10_000) + "'",
            random.nextInt(Integer.MAX_VALUE));
    values.set(random.nextInt(values.size()), null);
    return String.join(", ", values.stream().map(String::valueOf).toList());
  }
}
