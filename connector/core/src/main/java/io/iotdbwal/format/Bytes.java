package io.iotdbwal.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Big-endian reads, and a cursor over an entry that {@link EntryScanner} has already checked. */
final class Bytes {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  final byte[] array;
  int at;

  Bytes(byte[] array, int at) {
    this.array = array;
    this.at = at;
  }

  static int int32(byte[] array, int at) {
    return (int) INT.get(array, at);
  }

  static long int64(byte[] array, int at) {
    return (long) LONG.get(array, at);
  }

  static int unzigzag(int value) {
    return (value >>> 1) ^ -(value & 1);
  }

  byte i8() {
    return array[at++];
  }

  boolean flag() {
    return i8() == Grammar.TRUE;
  }

  int i32() {
    return int32(array, skip(Integer.BYTES));
  }

  long i64() {
    return int64(array, skip(Long.BYTES));
  }

  /** Passes some bytes, and returns where they start. */
  int skip(int length) {
    at += length;
    return at - length;
  }

  /** Passes a length and that many bytes, and returns where the length starts. */
  int skipSized() {
    return skip(Grammar.LENGTH_BYTES + Math.max(0, int32(array, at)));
  }

  /** An unsigned varint. */
  int uvar() {
    int value = 0;
    for (int shift = 0; ; shift += Grammar.VARINT_BITS) {
      byte next = i8();
      value |= (next & Grammar.VARINT_MASK) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  /** A signed varint, in zigzag encoding. */
  int zvar() {
    return unzigzag(uvar());
  }

  /** A string after its length as an i32. */
  String str() {
    return text(i32());
  }

  /** A string after its length as a signed varint. */
  String vstr() {
    return text(zvar());
  }

  @Nullable String nullableVstr() {
    int length = zvar();
    return length < 0 ? null : text(length);
  }

  private String text(int length) {
    return new String(array, skip(length), length, StandardCharsets.UTF_8);
  }
}
