package io.iotdbwal.format;

import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** Raw LZ4 blocks. */
final class Lz4 {
  private static final LZ4SafeDecompressor DECOMPRESSOR = factory().safeDecompressor();

  /** No server with default settings writes a larger segment. */
  static final int USUAL_MAX = 12 << 20;

  private Lz4() {}

  private static LZ4Factory factory() {
    try {
      // fastestInstance() would not try this from a plugin's class loader.
      return LZ4Factory.nativeInstance();
    } catch (LinkageError | AssertionError | RuntimeException e) {
      return LZ4Factory.safeInstance();
    }
  }

  /** Checks a declared length that is too large to allocate on trust. */
  static void checkLength(byte[] block, int stored, int original) throws CorruptWalException {
    if (original > USUAL_MAX && measure(block, stored) != original) {
      throw new CorruptWalException("the LZ4 block does not hold " + original + " bytes");
    }
  }

  static void decompress(byte[] block, int stored, byte[] into, int offset, int original)
      throws CorruptWalException {
    try {
      int length = DECOMPRESSOR.decompress(block, 0, stored, into, offset, original);
      if (length != original) {
        throw new CorruptWalException("the LZ4 block holds " + length + " bytes, not " + original);
      }
    } catch (LZ4Exception e) {
      throw new CorruptWalException("the LZ4 block is malformed", e);
    }
  }

  /**
   * Decompresses what is left of a block that was cut, which the library refuses to do.
   *
   * @return the number of bytes made, at most {@code room}
   */
  static int decompressStart(byte[] block, int stored, byte[] into, int offset, int room) {
    int done = 0;
    int at = 0;
    while (at < stored && done < room) {
      int token = block[at++] & 0xff;
      long literals = (long) token >>> 4;
      for (int more = literals == 15 ? 255 : 0; more == 255 && at < stored; literals += more) {
        more = block[at++] & 0xff;
      }
      int count = (int) Math.min(literals, Math.min(stored - at, room - done));
      System.arraycopy(block, at, into, offset + done, count);
      at += count;
      done += count;
      int distance = at + 2 > stored ? 0 : (block[at] & 0xff) | (block[at + 1] & 0xff) << 8;
      if (distance == 0 || distance > done) {
        break;
      }
      at += 2;
      long match = token & 15;
      for (int more = match == 15 ? 255 : 0; more == 255 && at < stored; match += more) {
        more = block[at++] & 0xff;
      }
      for (long end = Math.min(room, done + match + 4); done < end; done++) {
        into[offset + done] = into[offset + done - distance];
      }
    }
    return done;
  }

  /** Adds up the lengths of a block's literals and matches. */
  private static long measure(byte[] block, int stored) {
    long total = 0;
    long at = 0;
    while (at < stored) {
      int token = block[(int) at++] & 0xff;
      long literals = (long) token >>> 4;
      for (int more = literals == 15 ? 255 : 0; more == 255 && at < stored; literals += more) {
        more = block[(int) at++] & 0xff;
      }
      total += literals;
      at += literals;
      if (at >= stored) {
        break;
      }
      at += 2;
      long match = token & 15;
      for (int more = match == 15 ? 255 : 0; more == 255 && at < stored; match += more) {
        more = block[(int) at++] & 0xff;
      }
      total += match + 4;
    }
    return total;
  }
}
