package io.iotdbwal.format;

/** The codes and sizes inside entries, on which the scanners and the decoders must agree. */
final class Grammar {
  // The header: entry type, memtable id, node type and search index.
  static final int NODE_TYPE_OFFSET = Byte.BYTES + Long.BYTES;
  static final int HEADER_BYTES = NODE_TYPE_OFFSET + Short.BYTES + Long.BYTES;

  static final byte FALSE = 0;
  static final byte TRUE = 1;
  static final int FLAG_BYTES = 1;
  static final int TYPE_CODE_BYTES = 1;
  static final int TIME_BYTES = Long.BYTES;
  static final int TIME_RANGE_BYTES = 2 * TIME_BYTES;

  /** The i32 before a string or a BLOB. */
  static final int LENGTH_BYTES = Integer.BYTES;

  /** The length of a string that is null. */
  static final int NULL_LENGTH = -1;

  // A varint has seven bits in each byte, lowest first, and the top bit set in all but the last.
  static final int VARINT_BITS = 7;
  static final int VARINT_MASK = 0x7f;
  static final int VARINT_CONTINUES = 0x80;

  /** After a schema's type. Encoding and compressor describe the TsFile, not the log. */
  static final int ENCODING_AND_COMPRESSOR_BYTES = 2;

  /** A schema ends with properties, each a key and a value. */
  static final long STRINGS_PER_PROPERTY = 2;

  // In a single row, each value follows its type code, or one of these stands for a null.
  static final byte NULL_TAG = -2;
  static final byte NULL_TAG_BEFORE_TYPE = -3;

  /** The first byte of each item of a table delete. */
  static final byte TABLE_DELETION = 0;

  /** A deletion file has such items too, and others that start with this. */
  static final byte TREE_DELETION = 1;

  // The predicates of a table delete. A segment is a part of a device id: the table, then its tags.
  static final byte EVERY_DEVICE = 0;
  static final byte DEVICE = 1;
  static final byte SEGMENT_EQUALS = 2;
  static final byte ALL_OF = 3;
  static final byte ANY_DEVICE_OF = 4;
  static final byte SEGMENT_NOT_NULL = 5;

  private Grammar() {}

  /** A tablet's null bitmap has a byte too many if the rows fill the others. */
  static int bitmapBytes(int rows) {
    return rows / Byte.SIZE + 1;
  }
}
