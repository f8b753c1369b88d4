package io.iotdbwal.replay;

import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.node.Region;
import io.iotdbwal.node.WalFileName;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Position;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a region that has no offset begins. */
public record InitialPosition(long file, long entry, long startIndex) {
  private static final Logger LOG = LoggerFactory.getLogger(InitialPosition.class);
  private static final Pattern FORM = Pattern.compile("(\\d{1,18}):(\\d{1,18}):(\\d{1,18})");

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
    Listing listing = store.list(Checkpoint.UNKNOWN);
    Map.Entry<Long, WalFile> newest = listing.files().lastEntry();
    if (newest == null) {
      return listing.isEmpty()
          ? BEGINNING
          : new InitialPosition(listing.evicted().lastKey() + 1, 0, 0);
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

  /** Reads what {@link #format} writes. Null for any other text. */
  public static @Nullable InitialPosition parse(String text) {
    Matcher parts = FORM.matcher(text);
    return parts.matches()
        ? new InitialPosition(
            Long.parseLong(parts.group(1)),
            Long.parseLong(parts.group(2)),
            Long.parseLong(parts.group(3)))
        : null;
  }

  /** The stored form: {@code <file>:<entry>:<start index>}. */
  public String format() {
    return file + ":" + entry + ":" + startIndex;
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
