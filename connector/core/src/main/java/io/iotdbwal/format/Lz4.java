package io.iotdbwal.format;

import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/** Decompresses whole LZ4 blocks. */
final class Lz4 {
  private static final LZ4SafeDecompressor DECOMPRESSOR =
      LZ4Factory.fastestInstance().safeDecompressor();

  /** No server with default settings writes a larger segment. */
  static final int USUAL_MAX = 12 << 20;

  private Lz4() {}

  /** Checks an unusually large length against the block, before that much is allocated. */
  static void checkLength(byte[] block, int stored, int original) throws CorruptWalException {
    if (original > USUAL_MAX && Lz4Sequences.measure(block, stored) != original) {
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
}
