package io.iotdbwal.format;

import java.io.IOException;

/** Checks and passes the items of table deletes, which the WAL and deletion files write alike. */
final class TableDeleteScanner {
  private static final int MAX_NESTING = 32;

  private final EntryStream in;
  private final Fields fields;
  private final EntryMemory memory;

  TableDeleteScanner(EntryStream in, Fields fields, EntryMemory memory) {
    this.in = in;
    this.fields = fields;
    this.memory = memory;
  }

  /** Returns the number of its predicates, device segments and columns. */
  long item() throws IOException {
    byte kind = in.i8();
    if (kind != Grammar.TABLE_DELETION) {
      throw new CorruptWalException("unknown kind of table deletion " + kind);
    }
    memory.addChange(0, 0);
    in.skip(Grammar.TIME_RANGE_BYTES);
    fields.varName();
    long parts = predicate(0);
    int columns = fields.varCount("a column count");
    for (int i = columns; i > 0; i--) {
      fields.varName();
    }
    return parts + columns;
  }

  private long predicate(int depth) throws IOException {
    if (depth > MAX_NESTING) {
      throw new CorruptWalException("predicates are nested more than " + MAX_NESTING + " deep");
    }
    long parts = 1;
    byte kind = in.i8();
    switch (kind) {
      case Grammar.EVERY_DEVICE -> {}
      case Grammar.DEVICE -> parts += fields.deviceId();
      case Grammar.SEGMENT_EQUALS -> {
        fields.nullableVarString();
        fields.varCount("a segment number");
      }
      case Grammar.ALL_OF -> {
        for (int i = fields.varCount("a predicate count"); i > 0; i--) {
          parts += predicate(depth + 1);
        }
      }
      case Grammar.ANY_DEVICE_OF -> {
        for (int i = fields.varCount("a device count"); i > 0; i--) {
          long from = in.offset();
          parts += fields.deviceId();
          memory.addChange(0, in.offset() - from);
        }
      }
      case Grammar.SEGMENT_NOT_NULL -> fields.varCount("a segment number");
      default -> throw new CorruptWalException("unknown predicate " + kind);
    }
    return parts;
  }
}
