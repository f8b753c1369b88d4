package io.iotdbwal.connect.json;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Prints a reading with up to six decimals, which needs no search for its shortest digits. */
final class Decimals {
  static final int NOT_SHORT = -1;

  private static final VarHandle FOUR_BYTES =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final int SCALE = 1_000_000;

  /** For 0 to 999: three digits, and in the last byte how many are left without trailing zeros. */
  private static final int[] TRIPLES = new int[1000];

  static {
    for (int i = 0; i < TRIPLES.length; i++) {
      int kept = i % 100 == 0 ? 1 : i % 10 == 0 ? 2 : 3;
      TRIPLES[i] = ('0' + i / 100) << 24 | ('0' + i / 10 % 10) << 16 | ('0' + i % 10) << 8 | kept;
    }
  }

  private Decimals() {}

  /** Needs room for 16 bytes. Returns where the number ends, or {@link #NOT_SHORT}. */
  static int print(double value, byte[] into, int start) {
    double magnitude = Math.abs(value);
    double digits = Math.rint(magnitude * SCALE);
    // Java prints an exponent outside this range. Division rounds as parsing does, so digits that
    // divide back to the value also parse to it.
    if (!((magnitude >= 1e-3 || value == 0) && magnitude < 1e7 && digits / SCALE == magnitude)) {
      return NOT_SHORT;
    }
    into[start] = '-';
    int signs = (int) (Double.doubleToRawLongBits(value) >>> 63);
    int whole = (int) magnitude;
    int at = NumberOutput.outputInt(whole, into, start + signs);
    into[at++] = '.';
    int fraction = (int) (digits - (double) whole * SCALE);
    int triple = TRIPLES[fraction / 1000];
    if (fraction % 1000 != 0) {
      FOUR_BYTES.set(into, at, triple);
      at += 3;
      triple = TRIPLES[fraction % 1000];
    }
    FOUR_BYTES.set(into, at, triple);
    return at + (triple & 0xff);
  }
}
