package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.apache.kafka.connect.errors.ConnectException;

/** Real files, damaged at random while the task is stopped at a random record. */
@Tag("small-heap")
@PropertyDefaults(tries = 80, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class DamagePropertyTest {
  private static final Duration HANG = Duration.ofMinutes(2);
  private static final int[] LENGTHS = {-1, -2, 0, 255, 1 << 20, 11 << 20, 1 << 30, 0x7fffffff};

  @Provide
  Arbitrary<String> cases() {
    // In the others, every file is near-live.
    return Arbitraries.of(Corpus.cases())
        .filter(name -> name.matches(".*(fragments|snapshot|types|replicated|compressed).*"));
  }

  @Example
  void theHeapIsSmall() {
    assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(64 << 20);
  }

  @Property(seed = "3")
  void whateverACutOrADeletionTakesIsAccountedFor(@ForAll("cases") String name, @ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    try (CorpusCopy copy = new CorpusCopy(name);
        TaskRig rig = copy.rig(false)) {
      List<JsonNode> all = readAndGoBack(rig, random);
      Map<String, Set<Long>> emptied = new HashMap<>();
      for (RegionFolder region : CorpusCopy.regions(copy.node)) {
        Set<Long> gone = emptied.computeIfAbsent(region.name(), key -> new HashSet<>());
        for (long version : region.files().keySet()) {
          byte[] bytes = region.read(version);
          int choice = random.nextInt(10);
          int length = random.nextInt(1 + (choice == 1 ? Math.min(8, bytes.length) : bytes.length));
          if (choice == 0) {
            region.delete(version);
          } else if (choice <= 2) {
            region.write(version, Arrays.copyOf(bytes, length));
          }
          if (choice == 0 || (choice <= 2 && length <= 6)) {
            gone.add(version);
          }
        }
      }

      assertTimeoutPreemptively(HANG, () -> rig.start().drain());

      Set<JsonNode> published = new HashSet<>(withoutEpochs(rig.records()));
      for (JsonNode change : withoutEpochs(all)) {
        JsonNode source = change.get("source");
        String region = source.get("region").asText();
        long at = place(source.get("file").asLong(), source.get("entry").asLong());
        long position =
            place(rig.gauge(region, "PositionFile"), rig.gauge(region, "PositionEntry"));
        boolean unproven =
            emptied.get(region).contains(source.get("file").asLong())
                && rig.gauge(region, "UnprovenFiles") > 0;
        assertThat(
                published.contains(change)
                    || published.contains(withoutTagNames(change))
                    || position <= at
                    || rig.gaps().stream().anyMatch(gap -> covers(gap, region, at))
                    || unproven)
            .as(() -> source + " is published, still ahead, in a gap or unproven: " + rig.gaps())
            .isTrue();
      }
    }
  }

  @Property(seed = "4")
  void overwrittenLengthsAndTypesNeverCrashOrHangTheTask(
      @ForAll("cases") String name, @ForAll long seed) throws IOException {
    Random random = new Random(seed);
    try (CorpusCopy copy = new CorpusCopy(name);
        TaskRig rig = copy.rig(false)) {
      readAndGoBack(rig, random);
      List<RegionFolder> regions = CorpusCopy.regions(copy.node);
      for (RegionFolder region : regions) {
        for (long version : region.files().keySet()) {
          region.write(version, overwrite(region.read(version), random));
        }
      }

      try {
        assertTimeoutPreemptively(HANG, () -> rig.start().drain());
      } catch (ConnectException e) {
        assertThat(e).as("a head that now looks foreign").hasMessageContaining("its format is V");
        return;
      }

      for (RegionFolder region : regions) {
        assertThat(rig.gauge(region.name(), "FilesBehind"))
            .as("only near-live files hold %s up", region.name())
            .isLessThanOrEqualTo(1);
      }
    }
  }

  /** Returns all records, and leaves the task stopped after some of them. */
  private static List<JsonNode> readAndGoBack(TaskRig rig, Random random) {
    List<JsonNode> all = rig.start().drain().records();
    rig.commitFirst(1 + random.nextInt(random.nextBoolean() ? 3 : all.size())).stop();
    return all;
  }

  /** Lengths, counts and types are the small numbers of a file, so this aims at those. */
  private static byte[] overwrite(byte[] bytes, Random random) {
    ByteBuffer file = ByteBuffer.wrap(bytes);
    for (int left = random.nextInt(3), tries = 0; left > 0 && tries < 1000; tries++) {
      int at = random.nextInt(bytes.length - 4);
      int number = file.getInt(at);
      if (number > 0 && number < 4096 && random.nextBoolean()) {
        int near = number + random.nextInt(9) - 4;
        file.putInt(at, random.nextBoolean() ? near : LENGTHS[random.nextInt(LENGTHS.length)]);
        left--;
      } else if (bytes[at] > 0 && bytes[at] <= 12) {
        bytes[at] = (byte) (random.nextInt(18) - 3);
        left--;
      }
    }
    return bytes;
  }

  /** An event reaches from the position in its id to the end of its last detail. */
  private static boolean covers(JsonNode gap, String region, long at) {
    String[] id = gap.get("id").asText().split("/");
    JsonNode last = gap.get("files").get(gap.get("files").size() - 1);
    long end = last.get("to_entry").asLong(Integer.MAX_VALUE);
    return gap.get("region").asText().equals(region)
        && at >= place(Long.parseLong(id[4]), Long.parseLong(id[5]))
        && at <= place(last.get("version").asLong(), end);
  }

  private static long place(long file, long entry) {
    return file << 32 | entry;
  }

  /** A delete has no tag names if the insert that proved them is lost, or was before a restart. */
  private static JsonNode withoutTagNames(JsonNode change) {
    JsonNode copy = change.deepCopy();
    copy.path("delete").findParents("name").forEach(tag -> ((ObjectNode) tag).putNull("name"));
    return copy;
  }

  private static List<JsonNode> withoutEpochs(List<JsonNode> records) {
    records.forEach(record -> ((ObjectNode) record.get("source")).remove("epoch"));
    return records;
  }
}
