package io.iotdbwal.slot;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.Buffers;
import io.iotdbwal.format.CorruptWalException;
import io.iotdbwal.format.Entry;
import io.iotdbwal.format.EntryDecoder;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.format.WalFileReader;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.replay.EvictionNote;
import io.iotdbwal.replay.WriteTimes;
import io.iotdbwal.source.Contents;
import io.iotdbwal.source.Written;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Takes the note of a file that is about to be evicted, and stores it. */
final class EvictionNotes {
  private static final String CHANGES_END = "changes_end";
  private static final String UNSEALED_ENTRIES = "unsealed_entries";
  private static final String WRITTEN = "written";
  private static final String ROWS = "rows";
  private static final String DELETES = "deletes";
  private static final String DEVICE = "device.";
  private static final String TAGS = "tags.";
  private static final String MORE_DEVICES = "more_devices";
  private static final String COMPLETE = "complete";
  private static final String FROM = "_from";
  private static final String TO = "_to";

  /** In a hurry, a larger sealed file is read only up to its first change. */
  private static final long MAX_HURRIED_BYTES = 1 << 20;

  /** A larger entry is left out of the contents, since {@code pin} has a small heap. */
  private static final int MAX_ENTRY_BYTES = 16 << 20;

  private EvictionNotes() {}

  /** {@code hurried} says that the disk is filling up, and that no reader has reached the file. */
  static EvictionNote take(Disk disk, Path path, String database, boolean hurried)
      throws IOException {
    Written written = WriteTimes.ofFile(disk, path);
    try (OpenFile file = disk.open(path)) {
      WalFileReader reader = new WalFileReader(file, database, new Buffers());
      Scan scan = scan(reader, hurried);
      OptionalLong sealed = reader.sealedEntries();
      if (sealed.isPresent()) {
        return new EvictionNote(
            sealed.getAsLong(), null, scan.changesEnd(), written, scan.contents());
      }
      return scan.changesEnd() != null && (reader.empty() || reader.atBoundary())
          ? new EvictionNote(null, reader.entry(), scan.changesEnd(), written, scan.contents())
          : new EvictionNote(null, null, null, written, scan.contents());
    }
  }

  static void write(Disk disk, Path file, EvictionNote note) throws IOException {
    Map<String, Object> fields = new HashMap<>();
    fields.compute(SlotLayout.NOTE_ENTRIES, (key, absent) -> note.sealedEntries());
    fields.compute(UNSEALED_ENTRIES, (key, absent) -> note.unsealedEntries());
    fields.compute(CHANGES_END, (key, absent) -> note.changesEnd());
    fields.compute(WRITTEN + FROM, (key, absent) -> note.written().from());
    fields.compute(WRITTEN + TO, (key, absent) -> note.written().to());
    Contents contents = note.contents();
    put(fields, ROWS, contents.rows(), contents.rowTimes());
    put(fields, DELETES, contents.deletes(), contents.deleteTimes());
    for (int i = 0; i < contents.devices().size(); i++) {
      fields.put(DEVICE + i, contents.devices().get(i).target());
      fields.put(TAGS + i, contents.devices().get(i).tags());
    }
    fields.put(MORE_DEVICES, contents.moreDevices());
    fields.put(COMPLETE, contents.complete());
    SlotMetadata.write(disk, file, fields);
  }

  static EvictionNote read(Disk disk, Path file) throws IOException {
    Properties fields = SlotMetadata.read(disk, file);
    return fields == null
        ? EvictionNote.BLANK
        : new EvictionNote(
            SlotMetadata.number(fields, SlotLayout.NOTE_ENTRIES),
            SlotMetadata.number(fields, UNSEALED_ENTRIES),
            SlotMetadata.number(fields, CHANGES_END),
            new Written(
                SlotMetadata.number(fields, WRITTEN + FROM),
                SlotMetadata.number(fields, WRITTEN + TO)),
            contents(fields));
  }

  private record Scan(@Nullable Long changesEnd, Contents contents) {}

  private static Scan scan(WalFileReader reader, boolean hurried) throws IOException {
    EntryDecoder decoder = new EntryDecoder();
    ContentsCounter counter = new ContentsCounter();
    boolean complete = true;
    long end = 0;
    try {
      for (Entry entry = reader.next(MAX_ENTRY_BYTES);
          entry != null;
          entry = reader.next(MAX_ENTRY_BYTES)) {
        if (entry.type().isChange()) {
          if (entry.hasBody()) {
            decoder.decode(entry).forEach(counter::add);
          }
          if (hurried && reader.size() > MAX_HURRIED_BYTES && reader.sealedEntries().isPresent()) {
            return new Scan(null, counter.build(false));
          }
          complete &= entry.hasBody();
          end = reader.entry();
        }
      }
    } catch (CorruptWalException | UnsupportedWalException e) {
      return new Scan(null, counter.build(false));
    }
    return new Scan(
        reader.ended() || reader.sealedEntries().isEmpty() ? end : null,
        counter.build(complete && (reader.ended() || reader.empty() || reader.atBoundary())));
  }

  private static void put(
      Map<String, Object> fields, String key, long count, @Nullable TimeRange times) {
    fields.put(key, count);
    if (times != null) {
      fields.put(key + FROM, times.from());
      fields.put(key + TO, times.to());
    }
  }

  private static Contents contents(Properties fields) {
    List<Contents.Device> devices = new ArrayList<>();
    for (int i = 0; fields.containsKey(DEVICE + i); i++) {
      devices.add(
          new Contents.Device(
              fields.getProperty(DEVICE + i, ""), fields.getProperty(TAGS + i, "")));
    }
    return new Contents(
        List.copyOf(devices),
        Boolean.parseBoolean(fields.getProperty(MORE_DEVICES)),
        Objects.requireNonNullElse(SlotMetadata.number(fields, ROWS), 0L),
        times(fields, ROWS),
        Objects.requireNonNullElse(SlotMetadata.number(fields, DELETES), 0L),
        times(fields, DELETES),
        Boolean.parseBoolean(fields.getProperty(COMPLETE)));
  }

  private static @Nullable TimeRange times(Properties fields, String key) {
    Long from = SlotMetadata.number(fields, key + FROM);
    Long to = SlotMetadata.number(fields, key + TO);
    return from == null || to == null || from > to ? null : new TimeRange(from, to);
  }
}
