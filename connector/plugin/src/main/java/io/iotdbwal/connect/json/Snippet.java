package io.iotdbwal.connect.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A few bytes of JSON that are written often. Whole words move faster than a short array copy. */
final class Snippet {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final long first;
  private final long second;
  private final byte[] json;

  Snippet(byte[] json) {
    this.json = json;
    byte[] padded = Arrays.copyOf(json, 2 * Long.BYTES);
    first = (long) WORD.get(padded, 0);
    second = (long) WORD.get(padded, Long.BYTES);
  }

  static Snippet of(String ascii) {
    return new Snippet(ascii.getBytes(StandardCharsets.US_ASCII));
  }

  /** The room that {@link #copyTo} needs, which is more than it leaves in use. */
  int room() {
    return json.length + 2 * Long.BYTES;
  }

  /** Returns where the copy ends. */
  int copyTo(byte[] into, int at) {
    if (json.length <= 2 * Long.BYTES) {
      WORD.set(into, at, first);
      WORD.set(into, at + Long.BYTES, second);
    } else {
      System.arraycopy(json, 0, into, at, json.length);
    }
    return at + json.length;
  }
}
