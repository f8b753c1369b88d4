package io.iotdbwal.connect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.Corpus;
import io.iotdbwal.testing.FileName;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** However it is read, a log gives the same stream. */
@PropertyDefaults(tries = 30, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class ResumePropertyTest {
  @Provide
  Arbitrary<String> cases() {
    return Arbitraries.of(Corpus.cases());
  }

  @Property(seed = "1")
  void stoppingAtAnyRecordWithAnyBatchSizeLosesAndRepeatsNothing(
      @ForAll("cases") String name, @ForAll long seed) throws IOException {
    Random random = new Random(seed);
    try (CorpusCopy copy = new CorpusCopy(name);
        TaskRig rig = copy.rig(random.nextInt(4) == 0)) {
      List<JsonNode> expected = readInOneGo(copy, name);
      int changes = expected.size();
      Set<Integer> restarts = new HashSet<>();

      for (int stored = 0, stops = 0; stored < changes && stops < 30; stops++) {
        int batchSize = 1 + random.nextInt(1 << random.nextInt(7));
        int wanted = stored + 1 + random.nextInt(changes / 5);
        rig.set("max.batch.size", batchSize).start();
        for (int size = 1; size > 0 && rig.sent().size() < wanted; ) {
          size = rig.poll().size();
          assertThat(size).isLessThanOrEqualTo(batchSize);
        }
        stored = Math.min(wanted, rig.sent().size());
        restarts.add(rig.commitFirst(stored).stop().records().size());
      }

      Repeats.assertSame(rig.start().drain().records(), restarts, expected);
      assertThat(rig.gaps()).isEmpty();
    }
  }

  @Property(seed = "2")
  void aLiveFileFedInAnyPiecesGivesTheSameStream(@ForAll("cases") String name, @ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    try (CorpusCopy copy = new CorpusCopy(name);
        TaskRig rig = copy.rig(random.nextInt(4) == 0)) {
      Map<String, List<JsonNode>> expected = CorpusCopy.byRegion(readInOneGo(copy, name));
      for (RegionFolder region : CorpusCopy.regions(copy.node)) {
        List<FileName> files = List.copyOf(region.files().values());
        region.remove();
        region.add(files.get(0).version(), files.get(0).startIndex(), new byte[0]);
      }
      // No server pauses inside a request for as long as these polls do.
      rig.set("poll.interval.ms", 200).set("fragment.idle.ms", 3_600_000).start();

      for (RegionFolder original : CorpusCopy.regions(Corpus.dataNode(name))) {
        RegionFolder region = RegionFolder.of(copy.node, original.name());
        for (FileName file : original.files().values()) {
          byte[] whole = original.read(file.version());
          region.add(file.version(), file.startIndex(), new byte[0]);
          for (int length = 0; length < whole.length; ) {
            rig.run(200);
            int piece = 1 + random.nextInt(random.nextBoolean() ? 12 : 1 + whole.length / 3);
            length = Math.min(whole.length, length + piece);
            region.write(file.version(), Arrays.copyOf(whole, length));
          }
          if (!file.indexed()) {
            region.rename(file.version());
          }
        }
      }
      rig.drain().time.advance(3_600_000);

      assertThat(CorpusCopy.byRegion(rig.drain().records())).isEqualTo(expected);
      assertThat(rig.gaps()).isEmpty();
      assertThat(rig.warnings()).noneMatch(line -> line.contains("retrying"));
    }
  }

  private static List<JsonNode> readInOneGo(CorpusCopy copy, String name) throws IOException {
    try (TaskRig rig = copy.rig(false)) {
      List<JsonNode> records = rig.start().drain().records();
      assertThat(records)
          .hasSameSizeAs(Files.readAllLines(Corpus.ROOT.resolve(name).resolve("expected.jsonl")));
      return records;
    }
  }
}
