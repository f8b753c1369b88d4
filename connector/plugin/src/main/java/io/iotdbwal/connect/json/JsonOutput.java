package io.iotdbwal.connect.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one record. The scalars that make up nearly all of a row are written directly, since
 * a generator's bookkeeping costs more than they do. Jackson writes all others.
 */
final class JsonOutput extends OutputStream {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .rootValueSeparator((String) null)
          .build();
  private static final int FIRST_SIZE = 4096;
  private static final int MAX_KEPT = 2 << 20;
  private static final int LONGEST_NUMBER = 24;
  private static final int DECIMALS = 6;
  private static final long SCALE = 1_000_000;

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
  public void write(byte[] json) {
    write(json, 0, json.length);
  }

  @Override
  public void write(byte[] json, int offset, int length) {
    reserve(length);
    System.arraycopy(json, offset, bytes, size, length);
    size += length;
  }

  void integer(long value) {
    reserve(LONGEST_NUMBER);
    size = NumberOutput.outputLong(value, bytes, size);
  }

  /**
   * A reading with few decimals needs no search for its shortest digits. Division rounds as parsing
   * does, so if the digits divide back to the value, they also parse to it.
   */
  void real(double value) throws IOException {
    double magnitude = Math.abs(value);
    double digits = Math.rint(magnitude * SCALE);
    // Outside this range, Java prints an exponent.
    if (!(magnitude >= 1e-3 && magnitude < 1e7 && digits / SCALE == magnitude)) {
      scalar(generator -> generator.writeNumber(value));
      return;
    }
    reserve(LONGEST_NUMBER);
    if (value < 0) {
      bytes[size++] = '-';
    }
    long scaled = (long) digits;
    int point = NumberOutput.outputInt((int) (scaled / SCALE), bytes, size);
    // A leading 1 keeps the fraction's zeros in place, and then makes way for the point.
    size = NumberOutput.outputInt((int) (SCALE + scaled % SCALE), bytes, point);
    bytes[point] = '.';
    for (int kept = DECIMALS; kept > 1 && bytes[size - 1] == '0'; kept--) {
      size--;
    }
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

  private void reserve(int length) {
    if (length > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, length), 2 * size));
    }
  }
}
