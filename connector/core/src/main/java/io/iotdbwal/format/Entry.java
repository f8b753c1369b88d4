package io.iotdbwal.format;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One entry of a WAL file, checked but not yet decoded. */
public final class Entry {
  /** The search index of separators, snapshots and replicated writes. */
  public static final long NO_INDEX = -1;

  // The fingerprint is stored in offsets, so these must not change.
  private static final long HASH_MULTIPLIER = 1_000_003;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final int FINGERPRINT_BITS = 31;

  private final EntryType type;
  private final boolean table;
  private final long memTableId;
  private final long indexField;
  private final long size;
  private final byte @Nullable [] bytes;

  Entry(
      EntryType type,
      boolean table,
      long memTableId,
      long indexField,
      long size,
      byte @Nullable [] bytes) {
    this.type = type;
    this.table = table;
    this.memTableId = memTableId;
    this.indexField = indexField;
    this.size = size;
    this.bytes = bytes;
  }

  /** The field's sign bit marks a last fragment, and is no part of the index. */
  static long searchIndex(long indexField) {
    return indexField == NO_INDEX || indexField == Long.MIN_VALUE
        ? NO_INDEX
        : indexField & Long.MAX_VALUE;
  }

  public EntryType type() {
    return type;
  }

  /** The memtable that the change was applied to. */
  public long memTableId() {
    return memTableId;
  }

  public long searchIndex() {
    return searchIndex(indexField);
  }

  /** Whether the server marked this as the end of its request, as 2.0.12 does. */
  public boolean lastFragment() {
    return indexField < NO_INDEX;
  }

  /** Uncompressed bytes. */
  public long size() {
    return size;
  }

  /** Whether this can be decoded: it is a change, and was within the size asked for. */
  public boolean hasBody() {
    return bytes != null;
  }

  /** A positive number that tells this entry from another file's. Stored in offsets. */
  public long fingerprint() {
    long hash = (memTableId * HASH_MULTIPLIER + indexField) * HASH_MULTIPLIER + size;
    return ((hash * GOLDEN_RATIO) >>> (Long.SIZE - FINGERPRINT_BITS)) + 1;
  }

  /** Compares the bodies only if both were kept. */
  boolean hasSameContent(Entry other) {
    if (memTableId != other.memTableId || indexField != other.indexField || size != other.size) {
      return false;
    }
    return bytes == null
        || other.bytes == null
        || Arrays.equals(bytes, 0, (int) size, other.bytes, 0, (int) size);
  }

  boolean table() {
    return table;
  }

  Bytes body() {
    return new Bytes(
        Objects.requireNonNull(bytes, "the entry's body was not kept"), Grammar.HEADER_BYTES);
  }
}
