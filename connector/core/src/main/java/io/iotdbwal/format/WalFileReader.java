package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the entries of one file, which may still be growing. It sees the file as it was at the last
 * {@link #refresh}. A call that fails leaves it at the same entry.
 */
public final class WalFileReader {
  /** A null string, whole: {@link Grammar#NULL_LENGTH} as a signed varint. */
  private static final byte NULL_STRING = 1;

  private final OpenFile file;
  private final Segments segments;
  private final EntryStream stream;
  private final EntryScanner scanner;
  private final byte[] databaseName;

  private long size = -1;
  private int format;
  private @Nullable Footer footer;

  /** Whether the footer's sizes add up to the stream's length. Null until that is needed. */
  private @Nullable Boolean sizesAddUp;

  private long entry;
  private long entryStart;
  private boolean afterTableDelete;
  private boolean afterSeparator;
  private boolean metEndMarker;
  private boolean miscounted;

  /** The caller must close {@code file}. */
  public WalFileReader(OpenFile file, String database, Buffers buffers) {
    this.file = file;
    this.segments = new Segments(file);
    this.stream = new EntryStream(segments, buffers);
    this.scanner = new EntryScanner(stream);
    this.databaseName = varString(database);
  }

  /**
   * Looks at the file again. Returns whether its size has changed.
   *
   * @throws UnsupportedWalException if the file has a format that cannot be read
   */
  public boolean refresh() throws IOException {
    long now = file.size();
    if (now == size) {
      return false;
    }
    if (format == Magic.UNKNOWN && now >= Magic.LENGTH) {
      format = Magic.ofHead(file, now);
    }
    footer = Footer.read(file, now);
    if (format == Magic.UNKNOWN && footer != null) {
      format = footer.format();
    }
    segments.endAt(footer == null ? now : footer.marker(), footer != null);
    sizesAddUp = null;
    size = now;
    return true;
  }

  /**
   * The next entry, or null if there is no whole one. {@link #ended} then tells whether more is
   * due.
   *
   * @param maxBytes the largest change whose body is kept
   * @throws UnsupportedWalException if the heap has no room for that body, or for a segment
   */
  public @Nullable Entry next(int maxBytes) throws IOException {
    if (size < 0) {
      refresh();
    }
    scanner.forgetHeader();
    if (ended() || size < Magic.LENGTH) {
      return null;
    }
    if (format == Magic.UNKNOWN) {
      throw new CorruptWalException("the file does not start with a WAL magic");
    }
    try {
      if (!toEntry()) {
        return null;
      }
      Entry next = scanner.scan(maxBytes);
      checkSize(next);
      entry++;
      entryStart += next.size();
      afterTableDelete = next.type() == EntryType.TABLE_DELETE;
      afterSeparator = next.type() == EntryType.SEPARATOR;
      return next;
    } catch (IncompleteEntry e) {
      if (footer != null && stream.filePosition() >= footer.marker()) {
        throw new CorruptWalException("entry " + entry + " passes the end marker", e);
      }
      return null;
    }
  }

  /**
   * After {@link #next} has found corruption: moves to the next entry that can be read, by the
   * footer's sizes. Returns false, without moving, if they cannot be relied on.
   */
  public boolean skipDamaged() throws IOException {
    Footer sizes = footer;
    if (sizes == null || !agreesSoFar(sizes)) {
      return false;
    }
    long firstEntry = entry;
    long firstStart = entryStart;
    try {
      do {
        afterTableDelete = false;
        do {
          entryStart = sizes.start(++entry);
        } while (entry < sizes.entries() && entryStart < stream.undecodableUntil());
      } while (entry < sizes.entries() && !readable());
      return true;
    } catch (IOException e) {
      entry = firstEntry;
      entryStart = firstStart;
      throw e;
    }
  }

  /**
   * After {@link #next} has found corruption in a file with no footer: moves to the next segment
   * that starts with an entry, and counts all before it as one. Returns false if it cannot.
   */
  public boolean skipDamagedSegment() throws IOException {
    if (footer != null || format == Magic.UNKNOWN) {
      return false;
    }
    SegmentSearch.Found found =
        new SegmentSearch(segments, stream, scanner)
            .after(entryStart, afterSeparator || scanner.hasHeader());
    if (found == null) {
      return false;
    }
    entry++;
    entryStart = found.offset();
    afterTableDelete = found.passed() != null && found.passed().type() == EntryType.TABLE_DELETE;
    afterSeparator = false;
    miscounted = true;
    return true;
  }

  /** For a file that was cut: also reads the whole entries in its torn last segment. */
  public void salvage() {
    segments.salvage();
  }

  /** The number of the entry that {@link #next} reads, from 0. */
  public long entry() {
    return entry;
  }

  /** 2 or 3, or 0 while unknown. */
  public int format() {
    return format;
  }

  /** The footer's entry count, if the file has a valid footer. */
  public OptionalLong sealedEntries() {
    return footer == null ? OptionalLong.empty() : OptionalLong.of(footer.entries());
  }

  /**
   * The footer's memtable ids, or null if the file had no valid footer at the last refresh. They
   * include -1, the id of a separator.
   */
  public @Nullable Set<Long> memTableIds() throws IOException {
    return footer == null ? null : footer.memTableIds();
  }

  /** Whether the file has a valid footer, whose sizes have matched the entries read. */
  public boolean footerFits() {
    return footer != null && !Boolean.FALSE.equals(sizesAddUp);
  }

  /** Whether the last entry was read. After crash repair, bytes can follow it. */
  public boolean ended() {
    return footer == null ? metEndMarker : entry >= footer.entries();
  }

  /** Whether the file has nothing but its magic, or not even that. */
  public boolean empty() {
    return size <= Magic.LENGTH;
  }

  /** Whether the file stops exactly after the last entry read, as an idle live file does. */
  public boolean atBoundary() {
    return stream.endsAt(entryStart);
  }

  /**
   * Whether the file must be read anew: it was cut to before bytes that were already read, or now
   * has a footer that can count the entries that {@link #skipDamagedSegment} passed.
   */
  public boolean isOutdated() {
    return footer == null ? stream.filePosition() > Math.max(size, Magic.LENGTH) : miscounted;
  }

  /** Whether the start of the entry that could not be read shows the end of this request. */
  public boolean unreadEntryEnds(long searchIndex) {
    return scanner.headerEnds(searchIndex);
  }

  /** The file's size at the last refresh. */
  public long size() {
    return size;
  }

  /** How far into the file this has read. */
  public long bytesRead() {
    return ended() ? size : Math.min(size, stream.filePosition());
  }

  /** Unread bytes in memory. */
  public long buffered() {
    return ended() ? 0 : stream.bufferedFrom(entryStart);
  }

  /** Recycles its buffers, keeping a copy of the unread bytes. Reading can continue afterwards. */
  public void park() {
    stream.shrink(ended() ? Long.MAX_VALUE : entryStart);
  }

  /** Recycles all of its buffers, when this reader is no longer needed. */
  public void recycle() {
    stream.shrink(Long.MAX_VALUE);
  }

  /** Moves to the first byte of the next entry. False if the stream has none. */
  private boolean toEntry() throws IOException {
    stream.begin(entryStart);
    if (!stream.hasMore()) {
      if (footer != null && stream.endsAt(entryStart)) {
        throw new CorruptWalException(
            "the file has %d entries, but its footer counts %d".formatted(entry, footer.entries()));
      }
      return false;
    }
    if (footer == null && stream.peek() == EntryCodes.END_MARKER && stream.atOneByteSegment()) {
      metEndMarker = true;
      return false;
    }
    if (afterTableDelete) {
      // IoTDB 2.0.12 ends a table delete with the database's name or null. No entry can be
      // mistaken for either.
      entryStart += stream.peek() == NULL_STRING ? 1 : lengthOfDatabaseName();
      afterTableDelete = false;
      return toEntry();
    }
    return true;
  }

  private int lengthOfDatabaseName() throws IOException {
    for (byte expected : databaseName) {
      if (stream.i8() != expected) {
        return 0;
      }
    }
    return databaseName.length;
  }

  /**
   * Compares the entry's size with the footer's, since an entry with a damaged length can still
   * parse. A footer whose sizes do not add up, as after crash repair, is ignored.
   */
  private void checkSize(Entry next) throws IOException {
    if (footer == null || Boolean.FALSE.equals(sizesAddUp)) {
      return;
    }
    long surplus = footer.start(entry + 1) - entryStart - next.size();
    boolean explained =
        next.type() == EntryType.TABLE_DELETE
            && (surplus == 1 || surplus == databaseName.length || entry + 1 == footer.entries());
    if (surplus != 0 && !explained) {
      if (agreesSoFar(footer)) {
        throw new CorruptWalException(
            "entry %d has %d bytes, but the footer says %d"
                .formatted(entry, next.size(), next.size() + surplus));
      }
      sizesAddUp = false;
    }
  }

  private boolean agreesSoFar(Footer sizes) throws IOException {
    if (sizesAddUp == null) {
      try {
        sizesAddUp = sizes.start(sizes.entries()) == segments.streamLength();
      } catch (CorruptWalException e) {
        sizesAddUp = false;
      }
    }
    return sizesAddUp && sizes.start(entry) == entryStart;
  }

  private boolean readable() throws IOException {
    try {
      stream.begin(entryStart);
      checkSize(scanner.scan(0));
      return true;
    } catch (CorruptWalException | IncompleteEntry e) {
      return false;
    }
  }

  private static byte[] varString(String text) {
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int zigzag = utf8.length << 1;
    for (; zigzag > Grammar.VARINT_MASK; zigzag >>>= Grammar.VARINT_BITS) {
      bytes.write(zigzag | Grammar.VARINT_CONTINUES);
    }
    bytes.write(zigzag);
    bytes.writeBytes(utf8);
    return bytes.toByteArray();
  }
}
