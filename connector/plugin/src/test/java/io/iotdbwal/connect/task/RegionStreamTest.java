package io.iotdbwal.connect.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.iotdbwal.change.Change;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.connect.config.ConnectorConfig;
import io.iotdbwal.connect.offset.RegionOffset;
import io.iotdbwal.connect.offset.Totals;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Threads;
import io.iotdbwal.node.Region;
import io.iotdbwal.replay.InitialPosition;
import io.iotdbwal.replay.ReplayContext;
import io.iotdbwal.source.ChangeSource;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Gap;
import io.iotdbwal.source.GapBuilder;
import io.iotdbwal.source.Position;
import io.iotdbwal.source.SkippedFile;
import io.iotdbwal.source.SourceEvent;
import io.iotdbwal.source.SourceFile;
import io.iotdbwal.testing.ManualTime;
import io.iotdbwal.testing.RegionFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stream publishes whatever its source gives, with no WAL file anywhere. */
class RegionStreamTest {
  private static final Region REGION = Region.parse("root.sg-1");

  @Test
  void eachEventOfAnotherSourceIsPublishedWithItsCheckpoint(@TempDir Path dir) throws IOException {
    SourceFile file = new SourceFile(null, 0, null, null);
    GapBuilder gap = new GapBuilder(REGION, at(1).position());
    gap.add(file.skipEntries(SkippedFile.Cause.CORRUPT, 1, 2L, "unreadable"), null);
    List<Change> changes = List.of(new TreeDelete("root.sg.**", 0, 5));
    ChangeSource source =
        new Scripted(
            new ArrayDeque<>(
                List.of(
                    new SourceEvent.Changes(
                        at(0).position(), file, 1, changes, 0, at(1), at(1), 1, null),
                    new SourceEvent.Skipped(gap.build(Position.ofEntry(0, 9, 0)), at(2)),
                    new SourceEvent.PossibleLoss(4, at(3)))));
    TaskContext context = context(dir);
    RegionRecords records =
        new RegionRecords(context, REGION, new RegionOffset(at(0), Totals.NONE));
    List<Gap> reported = new ArrayList<>();
    RegionStream.Listener listener =
        new RegionStream.Listener() {
          @Override
          public void reported(Gap each, Totals totals, SourceRecord event) {
            reported.add(each);
          }
        };
    RegionStream stream = new RegionStream(context, records, source, listener, json -> {});

    Batch batch = new Batch(10);
    for (boolean more = true; more; ) {
      more = stream.advance(batch);
    }

    assertThat(batch.records())
        .extracting(
            SourceRecord::topic,
            record -> record.sourceOffset().get("entry"),
            record -> record.sourceOffset().get("file_gap"))
        .containsExactly(tuple("iotdb.root.sg", 1L, 0L), tuple("iotdb-gaps", 2L, 1L));
    assertThat(reported).containsExactly(gap.build(Position.ofEntry(0, 9, 0)));
    assertThat(stream.offset()).isEqualTo(new RegionOffset(at(9), new Totals(1, 1, 0, 4)));
  }

  private static TaskContext context(Path dir) throws IOException {
    String node = RegionFolder.emptyDataNode(dir).toString();
    ConnectorConfig config =
        new ConnectorConfig(Map.of("name", "plant", "iotdb.datanode.dir", node));
    ReplayContext replay = new ReplayContext(Disk.LOCAL, new ManualTime(), config.replay(false));
    return TaskContext.of(
        config, config.dataNode(Disk.LOCAL), null, null, replay, Threads.SYSTEM, 1, null);
  }

  private static Checkpoint at(long entry) {
    return new InitialPosition(0, entry, 0).checkpoint();
  }

  private record Scripted(Queue<SourceEvent> events) implements ChangeSource {
    @Override
    public SourceEvent next() {
      return events.poll();
    }

    @Override
    public Checkpoint checkpoint() {
      return at(9);
    }

    @Override
    public long dueAt() {
      return Long.MAX_VALUE;
    }

    @Override
    public Status status() {
      return Status.IDLE;
    }
  }
}
