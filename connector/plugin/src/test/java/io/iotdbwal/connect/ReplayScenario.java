package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.FaultyDisk;
import io.iotdbwal.testing.RegionFolder;
import io.iotdbwal.testing.WalWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A task on one region, with the slot on and off. Unless a test says otherwise, version v holds the
 * requests 3v + 1 to 3v + 3: one row each, whose time is its index, and a separator.
 */
@ParameterizedClass(name = "slot.mode={0}")
@ValueSource(strings = {"link", "off"})
abstract class ReplayScenario {
  static final String REGION = "root.sg-1";
  static final int MAGIC = 6;
  static final int SEGMENT_HEADER = 5;
  static final int ROW = 68;
  static final int SEPARATOR = 19;
  static final int REQUEST = SEGMENT_HEADER + ROW + SEPARATOR;

  @Parameter String slotMode;
  @TempDir Path dir;
  Path node;
  RegionFolder region;
  TaskRig rig;

  /** What the task does while its files change. */
  enum Task {
    RUNNING,
    STOPPED
  }

  @BeforeEach
  void setUp() throws IOException {
    node = RegionFolder.emptyDataNode(dir);
    region = RegionFolder.of(node, REGION);
    rig = new TaskRig(node).set("slot.mode", slotMode);
    rig.disk.hideEventsFromSlot();
  }

  @AfterEach
  void tearDown() {
    rig.close();
    assertThat(rig.disk.openFiles()).as("files left open").isZero();
  }

  static WalWriter usual(long version) {
    return new WalWriter().requests(3 * version + 1, 3 * version + 3);
  }

  /** The times from first to last, but for some. */
  static List<Long> times(long first, long last, long... but) {
    return LongStream.rangeClosed(first, last)
        .filter(time -> Arrays.stream(but).noneMatch(other -> other == time))
        .boxed()
        .toList();
  }

  /** Adds the usual files from one version through another, which is live. */
  void addFiles(long first, long live) throws IOException {
    for (long version = first; version <= live; version++) {
      WalWriter file = usual(version);
      region.add(version, 3 * version, version < live ? file.sealed() : file.live());
    }
  }

  void keep(long version, int bytes) throws IOException {
    region.write(version, Arrays.copyOf(region.read(version), bytes));
  }

  void overwrite(long version, int at, int... bytes) throws IOException {
    byte[] content = region.read(version);
    for (int i = 0; i < bytes.length; i++) {
      content[at + i] = (byte) bytes[i];
    }
    region.write(version, content);
  }

  /** Changes the files, and lets the task deal with it. */
  void meanwhile(Task task, FaultyDisk.Action change) throws IOException {
    if (task == Task.STOPPED) {
      rig.commit().stop();
    }
    change.run();
    if (task == Task.STOPPED) {
      rig.start();
    }
    rig.drain();
  }

  long gauge(String attribute) {
    return rig.gauge(REGION, attribute);
  }

  void assertNoGap() {
    assertThat(rig.gaps()).isEmpty();
    assertThat(counters(REGION)).containsExactly(0L, 0L, 0L);
    assertThat(gapLines()).isEmpty();
  }

  /** No gap, no unproven file, and not even a warning. */
  void assertSilence() {
    assertNoGap();
    assertThat(gauge("UnprovenFiles")).isZero();
    assertThat(rig.warnings()).isEmpty();
  }

  /**
   * The one event, its gauges, diagnostics and log lines, and that a restart adds nothing to them.
   *
   * @param details as {@code cause version (after,through] from..to=entries}
   */
  void assertOneGap(String counts, String... details) throws IOException {
    assertThat(rig.gaps()).hasSize(1);
    JsonNode gap = rig.gaps().get(0);
    String name = gap.get("region").asText();
    assertThat(counts(gap)).isEqualTo(counts);
    assertThat(gap.get("files")).map(ReplayScenario::detail).containsExactly(details);
    assertThat(rig.diagnostics(name)).isEqualTo(gap.get("files"));
    List<Long> counters = new ArrayList<>();
    for (String field : List.of("skipped_files", "known_entries", "search_index_gap")) {
      counters.add(gap.get(field).asLong());
    }
    assertThat(counters(name)).isEqualTo(counters);
    assertThat(gap.get("totals")).map(JsonNode::asLong).isEqualTo(counters);
    for (JsonNode file : gap.get("files")) {
      assertThat(gapLines()).contains(logLine(name, file));
    }

    List<JsonNode> records = rig.records();
    rig.restart().drain();

    assertThat(rig.records()).isEqualTo(records);
    assertThat(rig.gaps()).hasSize(1);
    assertThat(counters(name)).isEqualTo(counters);
    assertThat(gapLines()).hasSize(gap.get("skipped_files").asInt());
  }

  List<Long> counters(String name) {
    return List.of(
        rig.gauge(name, "FileGap"), rig.gauge(name, "FileGapEntries"), rig.gauge(name, "WalGap"));
  }

  List<String> gapLines() {
    return rig.warnings().stream().filter(line -> line.startsWith("WAL gap")).toList();
  }

  static String counts(JsonNode gap) {
    return "files=%s entries=%s%s indexes=%s"
        .formatted(
            gap.get("skipped_files"),
            gap.get("known_entries"),
            gap.get("entries_unknown").asBoolean() ? "+?" : "",
            known(gap.get("search_index_gap")));
  }

  static String detail(JsonNode file) {
    return "%s %s (%s,%s] %s..%s=%s"
        .formatted(
            file.get("cause").asText(),
            file.get("version"),
            known(file.get("search_index_after")),
            known(file.get("search_index_through")),
            file.get("from_entry"),
            known(file.get("to_entry")),
            known(file.get("entries")));
  }

  private static String known(JsonNode value) {
    return value.isNull() ? "?" : value.asText();
  }

  private static String logLine(String name, JsonNode file) {
    StringBuilder line = new StringBuilder("WAL gap in region \"" + name + "\":");
    for (var field : file.properties()) {
      if (field.getKey().equals("contents")) {
        continue; // Only the event has this summary.
      }
      boolean bare = field.getKey().equals("cause");
      line.append(' ').append(field.getKey()).append('=');
      line.append(bare ? field.getValue().asText() : field.getValue().toString());
    }
    return line.toString();
  }
}
