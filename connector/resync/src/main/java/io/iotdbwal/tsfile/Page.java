package io.iotdbwal.tsfile;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.tsfile.compress.IUnCompressor;
import org.apache.tsfile.encoding.decoder.Decoder;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.file.header.ChunkHeader;
import org.apache.tsfile.file.metadata.enums.CompressionType;
import org.apache.tsfile.file.metadata.enums.TSEncoding;
import org.apache.tsfile.utils.ReadWriteForEncodingUtils;

/**
 * One page of a chunk, not yet read.
 *
 * @param size its bytes when it is not compressed
 * @param count its values. An aligned series has a page with none where it is all nulls
 */
record Page(
    SeriesChunk chunk, ChunkHeader header, Span body, int size, long count, long first, long last) {
  private static final int MAX_LZ4_RATIO = 255;

  /** A damaged count must not decide how much is allocated. */
  private static final int INITIAL_TIMES = 1 << 14;

  /** The page's bytes, not compressed. */
  ByteBuffer content() throws IOException {
    ByteBuffer stored = chunk.device().file().read(body.start(), body.end());
    ByteBuffer content =
        header.getCompressionType() == CompressionType.UNCOMPRESSED ? stored : uncompress(stored);
    if (content.remaining() != size) {
      throw wrongSize();
    }
    return content;
  }

  private ByteBuffer uncompress(ByteBuffer stored) throws IOException {
    IUnCompressor codec = IUnCompressor.getUnCompressor(header.getCompressionType());
    byte[] array = stored.array();
    int offset = stored.arrayOffset();
    int length = stored.remaining();
    switch (header.getCompressionType()) {
      case SNAPPY, ZSTD -> {
        // Snappy's native code would write past the end of an array that is too short.
        if (codec.getUncompressedLength(array, offset, length) != size) {
          throw wrongSize();
        }
      }
      case LZ4 -> {
        if (size > (long) length * MAX_LZ4_RATIO) {
          throw wrongSize();
        }
      }
      default -> {
        return ByteBuffer.wrap(
            codec.uncompress(Arrays.copyOfRange(array, offset, offset + length)));
      }
    }
    byte[] content = new byte[size];
    if (codec.uncompress(array, offset, length, content, 0) != size) {
      throw wrongSize();
    }
    return ByteBuffer.wrap(content);
  }

  private IOException wrongSize() {
    return FileContent.damage("the page at byte " + body.start() + " is not of its stated size");
  }

  /** Takes the encoded times from the start of the page's content, and leaves the values. */
  ByteBuffer takeTimes(ByteBuffer content) {
    int length =
        chunk.holdsTimesAlone()
            ? content.remaining()
            : ReadWriteForEncodingUtils.readUnsignedVarInt(content);
    ByteBuffer times = content.slice(content.position(), length);
    content.position(content.position() + length);
    return times;
  }

  long[] decodeTimes(ByteBuffer encoded) throws IOException {
    // No header names the encoding of the times of a series that is not aligned.
    TSEncoding encoding = chunk.holdsTimesAlone() ? header.getEncodingType() : TSEncoding.TS_2DIFF;
    Decoder decoder = Decoder.getDecoderByType(encoding, TSDataType.INT64);
    long[] times = new long[(int) Math.min(count, INITIAL_TIMES)];
    int read = 0;
    for (; read < count && decoder.hasNext(encoded); read++) {
      if (read == times.length) {
        times = Arrays.copyOf(times, (int) Math.min(count, 2L * read));
      }
      times[read] = decoder.readLong(encoded);
      if (read > 0 && times[read] <= times[read - 1]) {
        throw FileContent.damage("its times do not rise after " + times[read - 1]);
      }
    }
    if (read != count || decoder.hasNext(encoded) || !hasTimes(times)) {
      throw FileContent.damage("the page at byte " + body.start() + " lacks its stated times");
    }
    return times;
  }

  /** Whether these are as many times as the page states, with its first and last. */
  boolean hasTimes(long[] times) {
    return times.length == count
        && count > 0
        && times[0] == first
        && times[times.length - 1] == last;
  }
}
