package io.iotdbwal.format;

import io.iotdbwal.change.DataType;
import java.io.IOException;

/** Passes a memtable snapshot. It repeats data that was logged before, so nothing is kept. */
final class SnapshotScanner {
  // The first byte: whether each series has no list of points, one, or several.
  private static final int EMPTY = 1;
  private static final int SINGLE_LIST = 0;
  private static final int MULTI_LIST = -1;

  private static final int STATISTICS_BYTES = Integer.BYTES + 6 * Long.BYTES;

  private final EntryStream in;
  private final Fields fields;

  SnapshotScanner(EntryStream in, Fields fields) {
    this.in = in;
    this.fields = fields;
  }

  /** {@code ofIotdb2} selects the form of IoTDB 2, with device ids and row bitmaps. */
  void scan(boolean ofIotdb2) throws IOException {
    byte marker = in.i8();
    if (marker == EMPTY) {
      return;
    }
    if (marker != SINGLE_LIST && marker != MULTI_LIST) {
      throw new CorruptWalException("unknown snapshot marker " + marker);
    }
    in.skip(STATISTICS_BYTES);
    for (int devices = fields.count("a device count"); devices > 0; devices--) {
      if (ofIotdb2) {
        fields.deviceId();
      } else {
        fields.name();
      }
      if (fields.bool("the aligned flag")) {
        fields.schemas();
        for (long i = lists(marker); i > 0; i--) {
          alignedList(ofIotdb2);
        }
      } else {
        for (int series = fields.count("a series count"); series > 0; series--) {
          fields.name();
          fields.schema();
          for (long i = lists(marker); i > 0; i--) {
            plainList(marker == MULTI_LIST ? Grammar.FLAG_BYTES : 0);
          }
        }
      }
    }
  }

  private long lists(byte marker) throws IOException {
    return marker == MULTI_LIST ? fields.count("a list count") + 1L : 1;
  }

  private void plainList(int flagBytes) throws IOException {
    DataType type = TypeCodes.of(in.i8());
    for (int rows = fields.count("a row count"); rows > 0; rows--) {
      in.skip(Grammar.TIME_BYTES);
      fields.values(type, 1, flagBytes);
    }
  }

  private void alignedList(boolean ofIotdb2) throws IOException {
    if (in.i8() != TypeCodes.VECTOR) {
      throw new CorruptWalException("an aligned list is not of type VECTOR");
    }
    int columns = fields.count("a column count");
    for (int i = 0; i < columns; i++) {
      fields.setType(i, TypeCodes.of(in.i8()));
    }
    int rows = fields.count("a row count");
    in.skip((long) Grammar.TIME_BYTES * rows);
    for (int i = 0; i < columns; i++) {
      fields.values(fields.type(i), rows, Grammar.FLAG_BYTES);
    }
    if (ofIotdb2 && fields.bool("the deleted-rows flag")) {
      in.skip(fields.count("a bitmap's length"));
    }
  }
}
