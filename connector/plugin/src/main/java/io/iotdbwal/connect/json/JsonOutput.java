package io.iotdbwal.connect.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one record. The scalars that make up nearly all of a row are written directly, since
 * a generator's bookkeeping costs more than they do. Jackson writes all others.
 */
final class JsonOutput extends OutputStream {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder().rootValueSeparator((String) null).build();
  private static final int FIRST_SIZE = 4096;
  private static final int MAX_KEPT = 2 << 20;
  private static final int LONGEST_NUMBER = 24;

  private byte[] bytes = new byte[FIRST_SIZE];
  private int size;

  /** Kept from value to value, unless one fails halfway. */
  private @Nullable JsonGenerator idle;

  /** Writes one value. */
  interface Scalar {
    void writeTo(JsonGenerator generator) throws IOException;
  }

  @Override
  public void write(int ascii) {
    reserve(1);
    bytes[size++] = (byte) ascii;
  }

  @Override
  public void write(byte[] json, int offset, int length) {
    reserve(length);
    System.arraycopy(json, offset, bytes, size, length);
    size += length;
  }

  void write(Snippet snippet) {
    reserve(snippet.room());
    size = snippet.copyTo(bytes, size);
  }

  void integer(long value) {
    reserve(LONGEST_NUMBER);
    size = NumberOutput.outputLong(value, bytes, size);
  }

  void real(double value) throws IOException {
    reserve(LONGEST_NUMBER);
    int end = Decimals.print(value, bytes, size);
    if (end == Decimals.NOT_SHORT) {
      number(NumberOutput.toString(value, true), Double.isFinite(value));
    } else {
      size = end;
    }
  }

  void real(float value) throws IOException {
    number(NumberOutput.toString(value, true), Float.isFinite(value));
  }

  void text(String text) throws IOException {
    reserve(text.length() + 2);
    byte[] into = bytes;
    int at = size;
    into[at++] = '"';
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        scalar(generator -> generator.writeString(text));
        return;
      }
      into[at++] = (byte) c;
    }
    into[at++] = '"';
    size = at;
  }

  void scalar(Scalar scalar) throws IOException {
    JsonGenerator generator = idle == null ? JSON.createGenerator(this) : idle;
    idle = null;
    scalar.writeTo(generator);
    generator.flush();
    idle = generator;
  }

  int size() {
    return size;
  }

  /** A copy of what was written from an earlier {@link #size} on. */
  byte[] copyFrom(int start) {
    return Arrays.copyOfRange(bytes, start, size);
  }

  void clear() {
    size = 0;
    if (bytes.length > MAX_KEPT) {
      bytes = new byte[FIRST_SIZE];
    }
  }

  /** JSON has no NaN or infinity, so Jackson quotes them. */
  private void number(String printed, boolean finite) throws IOException {
    if (finite) {
      write(printed.getBytes(StandardCharsets.ISO_8859_1));
    } else {
      text(printed);
    }
  }

  private void reserve(int length) {
    if (length > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), 2 * size));
    }
  }
}
