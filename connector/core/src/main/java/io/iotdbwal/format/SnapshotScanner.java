package io.iotdbwal.format;

import io.iotdbwal.change.DataType;
import java.io.IOException;

/** Passes a memtable snapshot. It repeats data that was logged before, so nothing is kept. */
final class SnapshotScanner {
  private static final int EMPTY = 1;
  private static final int SINGLE_LIST = 0;
  private static final int MULTI_LIST = -1;
  private static final int STATISTICS_BYTES = 52;
  private static final int VECTOR = 6;

  private final EntryStream in;
  private final Fields fields;

  SnapshotScanner(EntryStream in, Fields fields) {
    this.in = in;
    this.fields = fields;
  }

  /** {@code since2} selects the form of IoTDB 2, with device ids and row bitmaps. */
  void scan(boolean since2) throws IOException {
    byte marker = in.i8();
    if (marker == EMPTY) {
      return;
    }
    if (marker != SINGLE_LIST && marker != MULTI_LIST) {
      throw new CorruptWalException("unknown snapshot marker " + marker);
    }
    in.skip(STATISTICS_BYTES);
    for (int devices = fields.count("a device count"); devices > 0; devices--) {
      if (since2) {
        fields.deviceId();
      } else {
        fields.name();
      }
      if (fields.bool("the aligned flag")) {
        fields.schemas();
        for (long i = lists(marker); i > 0; i--) {
          alignedList(since2);
        }
      } else {
        for (int series = fields.count("a series count"); series > 0; series--) {
          fields.name();
          fields.schema();
          for (long i = lists(marker); i > 0; i--) {
            plainList(marker == MULTI_LIST ? 1 : 0);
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
      in.skip(Long.BYTES);
      fields.values(type, 1, flagBytes);
    }
  }

  private void alignedList(boolean since2) throws IOException {
    if (in.i8() != VECTOR) {
      throw new CorruptWalException("an aligned list is not of type VECTOR");
    }
    int columns = fields.count("a column count");
    for (int i = 0; i < columns; i++) {
      fields.setType(i, TypeCodes.of(in.i8()));
    }
    int rows = fields.count("a row count");
    in.skip((long) Long.BYTES * rows);
    for (int i = 0; i < columns; i++) {
      fields.values(fields.type(i), rows, 1);
    }
    if (since2 && fields.bool("the deleted-rows flag")) {
      in.skip(fields.count("a bitmap's length"));
    }
  }
}
