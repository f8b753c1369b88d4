package io.iotdbwal.testing;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** Writes the log's primitive encodings. */
public final class Wire {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  public Wire i8(int... values) {
    for (int value : values) {
      out.write(value);
    }
    return this;
  }

  public Wire i16(int value) {
    return i8(value >> 8, value);
  }

  public Wire i32(int value) {
    return i16(value >> 16).i16(value);
  }

  public Wire i64(long value) {
    return i32((int) (value >> 32)).i32((int) value);
  }

  public Wire raw(byte[]... pieces) {
    for (byte[] piece : pieces) {
      out.writeBytes(piece);
    }
    return this;
  }

  public Wire bin(byte[] bytes) {
    return i32(bytes.length).raw(bytes);
  }

  public Wire str(String text) {
    return bin(text.getBytes(StandardCharsets.UTF_8));
  }

  public Wire uvar(int value) {
    return (value & ~0x7f) == 0 ? i8(value) : i8(value | 0x80).uvar(value >>> 7);
  }

  public Wire zvar(int value) {
    return uvar(value << 1 ^ value >> 31);
  }

  public Wire vstr(String text) {
    byte[] utf8 = text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    return utf8 == null ? zvar(-1) : zvar(utf8.length).raw(utf8);
  }

  public Wire deviceId(String... segments) {
    uvar(segments.length);
    for (String segment : segments) {
      vstr(segment);
    }
    return this;
  }

  /** A column's schema, with no properties. */
  public Wire schema(String name, int type) {
    return str(name).i8(type, 0, 0).i32(0);
  }

  public byte[] bytes() {
    return out.toByteArray();
  }
}
