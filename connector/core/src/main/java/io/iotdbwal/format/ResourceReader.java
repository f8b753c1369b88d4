package io.iotdbwal.format;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a {@code .resource} file. It moves the stream's mark along, so nothing piles up.
 */
final class ResourceReader {
  private static final byte VERSION = 1;

  // Kinds of time index. IoTDB has a third, for a whole file, which it never writes to disk.
  private static final byte BY_PATH = 1;
  private static final byte BY_DEVICE_ID = 3;

  // Kinds of block. IoTDB reads no body for remote storage.
  private static final byte EMPTY = 0;
  private static final byte PROGRESS_INDEX = 1;
  private static final byte REMOTE_STORAGE = 2;
  private static final byte PIPE_FLAGS = 3;

  private static final int PLAN_INDEX_BYTES = 2 * Long.BYTES;
  private static final int MAX_PATH_BYTES = 1 << 16;
  private static final int MAX_TABLES = 1 << 18;
  private static final int MAX_TABLE_CHARS = 16 << 20;

  private final long size;
  private final EntryStream in;
  private final Fields fields;
  private final ProgressIndexes progress;
  private final Set<String> tables = new HashSet<>();
  private long tableChars;

  ResourceReader(OpenFile file, long size) {
    this.size = size;
    this.in = EntryStream.unframed(file, size);
    this.fields = new Fields(in);
    this.progress = new ProgressIndexes(in, fields);
  }

  ResourceFile read(boolean tableModel) throws IOException {
    try {
      TimeRange span = timeIndex(tableModel);
      in.skip(PLAN_INDEX_BYTES);
      // A file that an older release wrote can end before the name, or before the blocks.
      if (in.offset() < size) {
        deletionFileName();
      }
      while (in.offset() < size) {
        block();
      }
      return new ResourceFile(span, tables, progress.searchIndexes(), progress.marks());
    } catch (IncompleteEntry e) {
      throw new IOException("the file ends early, after " + size + " bytes", e);
    } catch (CorruptWalException e) {
      throw new IOException("before byte " + in.offset() + ", " + e.getMessage(), e);
    }
  }

  private @Nullable TimeRange timeIndex(boolean tableModel) throws IOException {
    byte version = in.i8();
    if (version != VERSION) {
      throw new CorruptWalException("the version " + version + " is unknown");
    }
    byte kind = in.i8();
    if (kind != BY_PATH && kind != BY_DEVICE_ID) {
      throw new CorruptWalException("the time index type " + kind + " is unknown");
    }
    if (kind == BY_PATH && tableModel) {
      throw new CorruptWalException("the time index is of paths, which no table has");
    }
    int devices = fields.count("the device count");
    if ((long) devices * Grammar.TIME_RANGE_BYTES > size - in.offset()) {
      throw new CorruptWalException(devices + " devices do not fit in " + size + " bytes");
    }
    TimeRange span = span(devices);
    for (int i = 0; i < devices; i++) {
      in.begin(in.offset());
      if (kind == BY_PATH) {
        fields.name();
      } else if (tableModel) {
        tableDevice();
      } else {
        fields.deviceId();
      }
      int place = fields.count("a device's place");
      if (place >= devices) {
        throw new CorruptWalException("a device's place is " + place + " of " + devices);
      }
    }
    return span;
  }

  /** IoTDB starts each device from the same two extremes, which stay if it gets no rows. */
  private @Nullable TimeRange span(int devices) throws IOException {
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (int i = 0; i < devices; i++) {
      in.begin(in.offset());
      first = Math.min(first, in.i64());
      last = Math.max(last, in.i64());
    }
    if (first == Long.MAX_VALUE && last == Long.MIN_VALUE) {
      return null;
    }
    if (first > last) {
      throw new CorruptWalException("the times run from " + first + " back to " + last);
    }
    return new TimeRange(first, last);
  }

  private void tableDevice() throws IOException {
    int tags = fields.segmentCount() - 1;
    in.begin(in.offset());
    fields.varName();
    String table = in.entry().vstr();
    if (tables.add(table)) {
      tableChars += table.length();
      if (tables.size() > MAX_TABLES || tableChars > MAX_TABLE_CHARS) {
        throw new CorruptWalException(
            "the tables pass the limit of %s names or %s characters"
                .formatted(MAX_TABLES, MAX_TABLE_CHARS));
      }
    }
    for (; tags > 0; tags--) {
      fields.nullableVarString();
    }
  }

  private void deletionFileName() throws IOException {
    in.begin(in.offset());
    int length = in.peekI32();
    if (length > MAX_PATH_BYTES) {
      throw new CorruptWalException("the deletion file's name has " + length + " bytes");
    }
    fields.nullableString("the length of the deletion file's name");
    String name = length > 0 ? in.entry().str() : "";
    if (name.endsWith(".mods2")) {
      throw new IOException(
          "its deletes are in " + name + ", which TsFiles share, and that is not supported");
    }
  }

  private void block() throws IOException {
    in.begin(in.offset());
    byte kind = in.i8();
    switch (kind) {
      case EMPTY, REMOTE_STORAGE -> {}
      case PROGRESS_INDEX -> progress.read();
      case PIPE_FLAGS -> {
        fields.bool("the consensus flag");
        fields.bool("the pipe flag");
      }
      default -> throw new CorruptWalException("the block type " + kind + " is unknown");
    }
  }
}
