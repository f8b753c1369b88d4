package io.iotdbwal.format;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TreeDelete;
import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The deletes that IoTDB keeps beside one TsFile. The server only appends, so a later read can go
 * on from {@code end}. A torn last entry is left out.
 *
 * @param end the byte after the last whole entry
 */
public record DeletionFile(List<Deletion> entries, long end) {
  /** What one read may hold. That is about a million ordinary entries. */
  private static final long MAX_BYTES = 64 << 20;

  /** Predicates, device segments and columns can be a byte each, and take far more in memory. */
  private static final long MAX_PARTS = 4 << 20;

  private static final Pattern LINE =
      Pattern.compile("DELETION,(.+),(\\d{1,19}),(-?\\d{1,19}),(-?\\d{1,19})", Pattern.DOTALL);

  public DeletionFile {
    entries = List.copyOf(entries);
  }

  /**
   * Reads a {@code .mods2} file.
   *
   * @param from 0, or the {@code end} of an earlier read
   */
  public static DeletionFile readBinary(OpenFile file, long from) throws IOException {
    EntryStream in = EntryStream.unframed(file, checkedSize(file, from));
    Fields fields = new Fields(in);
    TableDeleteScanner tableDeletes = new TableDeleteScanner(in, fields, new EntryMemory());
    List<Deletion> entries = new ArrayList<>();
    long end = from;
    long parts = 0;
    try {
      for (in.begin(end); in.hasMore(); in.begin(end)) {
        List<? extends Delete> deletes;
        if (in.peek() == Grammar.TABLE_DELETION) {
          parts += tableDeletes.item();
          if (parts > MAX_PARTS) {
            throw new IOException(
                "the entries from byte %s to %s have more than %s conditions, tags and columns"
                    .formatted(from, in.offset(), MAX_PARTS));
          }
          deletes = DeleteDecoder.tableItem(in.entry());
        } else {
          deletes = List.of(treeEntry(in, fields));
        }
        for (Delete delete : deletes) {
          entries.add(checked(delete, Deletion.WHOLE_FILE, end));
        }
        end = in.offset();
      }
      return new DeletionFile(entries, end);
    } catch (IncompleteEntry e) {
      return new DeletionFile(entries, end);
    } catch (CorruptWalException e) {
      throw new IOException("in the entry at byte " + end + ", " + e.getMessage(), e);
    }
  }

  /**
   * Reads a {@code .mods} file of IoTDB 1.3.
   *
   * @param from 0, or the {@code end} of an earlier read
   */
  public static DeletionFile readText(OpenFile file, long from) throws IOException {
    TextLines lines = new TextLines(file, from, checkedSize(file, from));
    List<Deletion> entries = new ArrayList<>();
    long start = from;
    for (String line = lines.next(); line != null; line = lines.next()) {
      Matcher parts = LINE.matcher(line);
      if (!parts.matches()) {
        throw lines.wrong("is not DELETION,<pattern>,<offset>,<from>,<to>");
      }
      try {
        Delete delete =
            new TreeDelete(
                parts.group(1), Long.parseLong(parts.group(3)), Long.parseLong(parts.group(4)));
        entries.add(checked(delete, Long.parseLong(parts.group(2)), start));
      } catch (NumberFormatException e) {
        throw lines.wrong("has a number of more than 64 bits");
      }
      start = lines.end();
    }
    return new DeletionFile(entries, lines.end());
  }

  private static TreeDelete treeEntry(EntryStream in, Fields fields) throws IOException {
    byte kind = in.i8();
    if (kind != Grammar.TREE_DELETION) {
      throw new CorruptWalException("the kind " + kind + " is unknown");
    }
    long from = in.i64();
    long to = in.i64();
    in.begin(in.offset());
    fields.varName();
    String pattern = in.entry().vstr();
    if (pattern.isEmpty()) {
      throw new CorruptWalException("the path is empty");
    }
    return new TreeDelete(pattern, from, to);
  }

  private static Deletion checked(Delete delete, long beforeOffset, long at) throws IOException {
    if (delete.from() > delete.to()) {
      throw new IOException(
          "in the entry at byte %s, the times run from %s back to %s"
              .formatted(at, delete.from(), delete.to()));
    }
    return new Deletion(delete, beforeOffset);
  }

  private static long checkedSize(OpenFile file, long from) throws IOException {
    long size = file.size();
    if (from < 0 || from > size) {
      throw new IOException(
          "the file has %s bytes, so it cannot be read from byte %s".formatted(size, from));
    }
    if (size - from > MAX_BYTES) {
      throw new IOException(
          "the file has %s bytes of deletes to read, and the limit is %s"
              .formatted(size - from, MAX_BYTES));
    }
    return size;
  }
}
