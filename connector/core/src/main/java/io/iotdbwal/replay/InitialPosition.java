package io.iotdbwal.replay;

import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import java.io.IOException;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a region that has no offset begins. */
public record InitialPosition(long file, long entry, long startIndex) {
  private static final Logger LOG = LoggerFactory.getLogger(InitialPosition.class);

  /** For a region that was created after the first start, of which nothing may be missing. */
  public static final InitialPosition BEGINNING = new InitialPosition(0, 0, 0);

  /** The start of the oldest file that is left. */
  public static InitialPosition earliest(WalStore store) throws IOException {
    WalFileName first = store.list(Checkpoint.UNKNOWN).after(-1);
    return first == null ? BEGINNING : new InitialPosition(first.version(), 0, first.startIndex());
  }

  /** After the last entry of the newest file. */
  public static InitialPosition latest(WalStore store, Region region, ReplayContext context)
      throws IOException {
    Map.Entry<Long, WalFile> newest = store.list(Checkpoint.UNKNOWN).files().lastEntry();
    if (newest == null) {
      return BEGINNING;
    }
    WalFileName name = newest.getValue().name();
    long entries = 0;
    try (CurrentFile file = CurrentFile.open(newest.getValue(), region, context)) {
      while (file != null && file.reader().next(0) != null) {
        entries++;
      }
    } catch (CorruptWalException e) {
      LOG.debug("Replay starts at the damage, and reports it", e);
    }
    return new InitialPosition(name.version(), entries, name.startIndex());
  }

  public Checkpoint checkpoint() {
    return new Checkpoint(
        Position.ofEntry(0, file, entry),
        Checkpoint.UNKNOWN,
        Checkpoint.FileMark.NONE,
        new Checkpoint.IndexMark(startIndex, false, false),
        Checkpoint.PRESENT);
  }
}
