package io.iotdbwal.format;

import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** Raw LZ4 blocks. */
final class Lz4 {
  private static final LZ4SafeDecompressor DECOMPRESSOR = factory().safeDecompressor();

  /** No server with default settings writes a larger segment. */
  private static final int USUAL_MAX = 12 << 20;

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
