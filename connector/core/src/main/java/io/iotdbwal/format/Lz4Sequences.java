package io.iotdbwal.format;

/**
 * Walks an LZ4 block for what lz4-java cannot do: decompress a block that was cut, and measure one.
 *
 * <p>A block is a series of sequences. Each has a token, literal bytes, and a match that repeats
 * earlier output from some distance back. The token's halves begin the lengths of those two.
 */
final class Lz4Sequences {
  private static final int HALF_BITS = 4;

  /** A half of the token with this value is extended by the bytes that follow. */
  private static final int HALF_MAX = 15;

  /** An extension byte with this value is followed by another. */
  private static final int EXTENSION_MAX = 255;

  private static final int DISTANCE_BYTES = 2;
  private static final int MIN_MATCH = 4;

  private final byte[] block;
  private final int stored;
  private int at;

  private Lz4Sequences(byte[] block, int stored) {
    this.block = block;
    this.stored = stored;
  }

  /**
   * Decompresses what is left of a block that was cut.
   *
   * @return the number of bytes made, at most {@code room}
   */
  static int decompressCut(byte[] block, int stored, byte[] into, int offset, int room) {
    Lz4Sequences in = new Lz4Sequences(block, stored);
    int done = 0;
    while (in.left() > 0 && done < room) {
      int token = in.next();
      long literals = in.length(token >>> HALF_BITS);
      int count = (int) Math.min(literals, Math.min(in.left(), room - done));
      System.arraycopy(block, in.at, into, offset + done, count);
      in.at += count;
      done += count;
      int distance = in.left() < DISTANCE_BYTES ? 0 : in.next() | in.next() << Byte.SIZE;
      if (distance == 0 || distance > done) {
        break;
      }
      long match = MIN_MATCH + in.length(token & HALF_MAX);
      // Byte by byte, since a match may overlap its own output.
      for (long end = Math.min(room, done + match); done < end; done++) {
        into[offset + done] = into[offset + done - distance];
      }
    }
    return done;
  }

  /** The length of the block once decompressed, found without decompressing it. */
  static long measure(byte[] block, int stored) {
    Lz4Sequences in = new Lz4Sequences(block, stored);
    long total = 0;
    while (in.left() > 0) {
      int token = in.next();
      long literals = in.length(token >>> HALF_BITS);
      total += literals;
      if (literals >= in.left()) {
        break; // The last sequence has no match.
      }
      in.at += (int) literals + DISTANCE_BYTES;
      total += MIN_MATCH + in.length(token & HALF_MAX);
    }
    return total;
  }

  private int left() {
    return stored - at;
  }

  private int next() {
    return Byte.toUnsignedInt(block[at++]);
  }

  /** Reads the rest of a length that begins with a half of the token. */
  private long length(int half) {
    long length = half;
    boolean continues = half == HALF_MAX;
    while (continues && left() > 0) {
      int extension = next();
      length += extension;
      continues = extension == EXTENSION_MAX;
    }
    return length;
  }
}
