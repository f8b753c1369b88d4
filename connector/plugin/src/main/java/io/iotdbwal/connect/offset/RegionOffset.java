package io.iotdbwal.connect.offset;

import io.iotdbwal.connect.config.Spelling;
import io.iotdbwal.io.Text;
import io.iotdbwal.replay.InitialPosition;
import io.iotdbwal.source.Checkpoint;
import io.iotdbwal.source.Checkpoint.FileMark;
import io.iotdbwal.source.Checkpoint.IndexMark;
import io.iotdbwal.source.Position;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;

/**
 * A region's offset. Every record has one but Connect stores few, so it becomes a real map only
 * when it is read. Immutable.
 */
public final class RegionOffset extends AbstractMap<String, Object> {
  private static final Set<String> KEYS =
      new RegionOffset(InitialPosition.BEGINNING.checkpoint(), Totals.NONE).keySet();

  private final Checkpoint checkpoint;
  private final Totals totals;
  private final boolean edited;

  public RegionOffset(Checkpoint checkpoint, Totals totals) {
    this(checkpoint, totals, false);
  }

  private RegionOffset(Checkpoint checkpoint, Totals totals, boolean edited) {
    this.checkpoint = checkpoint;
    this.totals = totals;
    this.edited = edited;
  }

  /**
   * Reads a stored offset, or one that an operator wrote with no more than a file and an entry.
   *
   * @throws ConnectException naming the field that is wrong
   */
  public static RegionOffset parse(Map<String, ?> offset) {
    Partitions.checkVersion(offset);
    for (String key : offset.keySet()) {
      if (!KEYS.contains(key)) {
        throw new ConnectException(
            "The offset has the unknown field %s. Did you mean %s?"
                .formatted(Text.quote(key), Spelling.nearest(key, KEYS)));
      }
    }
    for (String key : List.of("file", "entry")) {
      if (offset.get(key) == null) {
        throw new ConnectException("The offset needs the field " + key);
      }
    }
    Position position =
        new Position(
            count(offset, "epoch"),
            count(offset, "file"),
            count(offset, "entry"),
            (int) number(offset, "row", 0, Integer.MAX_VALUE),
            (int) number(offset, "column", 0, Integer.MAX_VALUE));
    FileMark file =
        new FileMark(
            orUnknown(offset, "file_start_index"),
            count(offset, "file_fingerprint"),
            Math.min(count(offset, "file_published"), position.entry() + 1));
    IndexMark index =
        new IndexMark(
            orUnknown(offset, "last_index"),
            flag(offset, "request_open"),
            flag(offset, "unindexed"));
    long removed = count(offset, "removed");
    // An operator who edits the file in a stored offset leaves marks that describe another.
    boolean edited = orUnknown(offset, "marks_of_file") != position.file();
    if (edited) {
      file = FileMark.NONE;
      index = new IndexMark(Checkpoint.UNKNOWN, false, index.unindexed());
      removed = Checkpoint.PRESENT;
    }
    return new RegionOffset(
        new Checkpoint(position, orUnknown(offset, "generation"), file, index, removed),
        new Totals(
            count(offset, "file_gap"),
            count(offset, "file_gap_entries"),
            count(offset, "wal_gap"),
            count(offset, "unproven_files")),
        edited);
  }

  /** Whether an operator wrote it, or changed its file. No task has then been at its position. */
  boolean isEdited() {
    return edited;
  }

  public Checkpoint checkpoint() {
    return checkpoint;
  }

  public Totals totals() {
    return totals;
  }

  @Override
  public Set<Map.Entry<String, Object>> entrySet() {
    Position position = checkpoint.position();
    Map<String, Object> fields = new LinkedHashMap<>(32);
    fields.put("v", 1L);
    fields.put("epoch", position.epoch());
    fields.put("file", position.file());
    fields.put("entry", position.entry());
    fields.put("row", (long) position.row());
    fields.put("column", (long) position.column());
    fields.put("file_gap", totals.fileGap());
    fields.put("file_gap_entries", totals.fileGapEntries());
    fields.put("wal_gap", totals.walGap());
    fields.put("unproven_files", totals.possiblyLostFiles());
    fields.put("generation", checkpoint.generation());
    fields.put("marks_of_file", position.file());
    fields.put("file_start_index", checkpoint.file().startIndex());
    fields.put("file_fingerprint", checkpoint.file().fingerprint());
    fields.put("file_published", checkpoint.file().published());
    fields.put("last_index", checkpoint.index().last());
    fields.put("request_open", checkpoint.index().open());
    fields.put("unindexed", checkpoint.index().unindexed());
    fields.put("removed", checkpoint.removed());
    return Collections.unmodifiableMap(fields).entrySet();
  }

  private static long count(Map<String, ?> offset, String key) {
    return number(offset, key, 0, Long.MAX_VALUE - 1);
  }

  private static long orUnknown(Map<String, ?> offset, String key) {
    return number(offset, key, Checkpoint.UNKNOWN, Long.MAX_VALUE);
  }

  /** A field that is left out has the least value. */
  private static long number(Map<String, ?> offset, String key, long least, long most) {
    Object value = offset.get(key);
    if (value == null) {
      return least;
    }
    if (value instanceof Number number
        && number.doubleValue() == (double) number.longValue()
        && number.longValue() >= least
        && number.longValue() <= most) {
      return number.longValue();
    }
    throw new ConnectException(
        "The offset's %s must be a whole number from %d to %d, not %s"
            .formatted(key, least, most, Text.quote(value)));
  }

  private static boolean flag(Map<String, ?> offset, String key) {
    Object value = offset.get(key);
    if (value == null || value instanceof Boolean) {
      return Boolean.TRUE.equals(value);
    }
    throw new ConnectException(
        "The offset's " + key + " must be true or false, not " + Text.quote(value));
  }
}
