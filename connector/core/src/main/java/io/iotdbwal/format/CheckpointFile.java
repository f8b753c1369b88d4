package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * IoTDB's record of a region's memtables, which lies beside its WAL. A torn tail is left out.
 *
 * @param highestId the highest memtable id when the file was begun, or 0 if its head is not whole
 * @param created the memtables that were open then or were created since, flushed or not
 * @param flushed the ids of those flushed since. One that was flushed at once may be only here
 * @param complete whether the file already lists the memtables that were open when it was begun
 */
public record CheckpointFile(
    long highestId, Map<Long, Memtable> created, Set<Long> flushed, boolean complete) {
  private static final Pattern NAME = Pattern.compile("_(0|[1-9]\\d{0,17})\\.checkpoint");

  // Kinds of record.
  private static final byte ALL_OPEN = 0;
  private static final byte CREATED = 1;
  private static final byte FLUSHED = 2;

  // IoTDB begins a new file at 3 MiB, which is under 30,000 memtables.
  private static final long MAX_BYTES = 64 << 20;
  private static final int MAX_MEMTABLES = 1 << 19;

  /**
   * One memtable.
   *
   * @param tsFile the path of the file that it is flushed to, as the server sees it
   * @param firstVersion the version of the first WAL file that can have its entries
   */
  public record Memtable(long id, String tsFile, long firstVersion) {}

  public CheckpointFile {
    created = Map.copyOf(created);
    flushed = Set.copyOf(flushed);
  }

  /** The number in {@code _<n>.checkpoint}, or null for any other name. */
  public static @Nullable Long versionOf(String fileName) {
    Matcher name = NAME.matcher(fileName);
    return name.matches() ? Long.valueOf(name.group(1)) : null;
  }

  public static CheckpointFile read(OpenFile file) throws IOException {
    try {
      return records(new EntryStream(segments(file), new Buffers()));
    } catch (CorruptWalException | UnsupportedWalException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private static Segments segments(OpenFile file) throws IOException {
    long size = file.size();
    if (size >= Magic.LENGTH
        && Magic.supported(FileBytes.exactly(file, 0, Magic.LENGTH), 0) == Magic.UNKNOWN) {
      throw new IOException("the file does not start with V2-WAL or V3-WAL");
    }
    Segments segments = new Segments(file);
    segments.endAt(size, false);
    if (size > MAX_BYTES || segments.streamLength() > MAX_BYTES) {
      throw new IOException("the file holds more than the limit of " + MAX_BYTES + " bytes");
    }
    return segments;
  }

  private static CheckpointFile records(EntryStream in) throws IOException {
    Fields fields = new Fields(in);
    long highestId = 0;
    Map<Long, Memtable> created = new HashMap<>();
    Set<Long> flushed = new HashSet<>();
    boolean complete = false;
    int number = 0;
    try {
      highestId = in.i64();
      for (; in.hasMore(); number++) {
        byte kind = in.i8();
        if (kind != ALL_OPEN && kind != CREATED && kind != FLUSHED) {
          throw new CorruptWalException("the type " + kind + " is unknown");
        }
        for (Memtable memtable : memtables(in, fields, created.size() + flushed.size())) {
          if (kind == FLUSHED) {
            flushed.add(memtable.id());
          } else {
            created.put(memtable.id(), memtable);
          }
        }
        complete |= kind == ALL_OPEN;
      }
      return new CheckpointFile(highestId, created, flushed, complete);
    } catch (IncompleteEntry e) {
      // Each record is a segment of its own, so a torn one is never begun.
      if (in.offset() > 0 || in.hasMore()) {
        throw new IOException("record " + number + " passes the end of the last whole segment", e);
      }
      return new CheckpointFile(highestId, created, flushed, false);
    } catch (CorruptWalException e) {
      throw new IOException("in record " + number + ", " + e.getMessage(), e);
    }
  }

  private static List<Memtable> memtables(EntryStream in, Fields fields, int held)
      throws IOException {
    int count = fields.count("a memtable count");
    if (count > MAX_MEMTABLES - held) {
      throw new CorruptWalException(
          "a memtable count of %s passes the limit of %s".formatted(count, MAX_MEMTABLES));
    }
    List<Memtable> memtables = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      in.begin(in.offset());
      in.skip(Long.BYTES);
      fields.name();
      in.skip(Long.BYTES);
      Bytes entry = in.entry();
      memtables.add(new Memtable(entry.i64(), entry.str(), entry.i64()));
    }
    return memtables;
  }
}
