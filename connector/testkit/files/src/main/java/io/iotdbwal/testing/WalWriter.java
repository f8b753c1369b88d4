package io.iotdbwal.testing;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;

/** Builds the bytes of a V2 or V3 file, for what no server writes on demand. */
public final class WalWriter {
  private final byte[] magic;
  private final Wire file;
  private final Wire sizes = new Wire();
  private int count;

  public WalWriter() {
    this(2);
  }

  /** A V3 footer gets no writer progress, which is optional. */
  public WalWriter(int format) {
    magic = ("V" + format + "-WAL").getBytes(StandardCharsets.US_ASCII);
    file = new Wire().raw(magic);
  }

  /** Requests of one row each, whose time is its index, each with a separator and a segment. */
  public WalWriter requests(long firstIndex, long lastIndex) {
    for (long index = firstIndex; index <= lastIndex; index++) {
      segment(Entries.row(index, index), Entries.separator());
    }
    return this;
  }

  /** Adds entries as one plain segment. */
  public WalWriter segment(byte[]... entries) {
    return segments(Integer.MAX_VALUE, false, entries);
  }

  /** Adds entries, cut into segments of at most this many original bytes. */
  public WalWriter segments(int segmentBytes, boolean lz4, byte[]... entries) {
    for (byte[] entry : entries) {
      sizes.i32(entry.length);
      count++;
    }
    byte[] stream = new Wire().raw(entries).bytes();
    for (long at = 0; at < stream.length; at += segmentBytes) {
      byte[] payload =
          Arrays.copyOfRange(stream, (int) at, (int) Math.min(stream.length, at + segmentBytes));
      if (lz4) {
        byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(payload);
        file.i8(7).i32(block.length).i32(payload.length).raw(block);
      } else {
        file.i8(0).bin(payload);
      }
    }
    return this;
  }

  /** The file as it is while the server still writes to it. */
  public byte[] live() {
    return file.bytes();
  }

  /** The file with its end marker and footer. */
  public byte[] sealed() {
    return sealed(List.of(1L));
  }

  /** The same, for entries of these memtables. */
  public byte[] sealed(Collection<Long> memtables) {
    Wire footer = new Wire().i64(Entries.NO_INDEX).i32(count).raw(sizes.bytes());
    if (count > 0) {
      footer.i32(memtables.size());
      memtables.forEach(footer::i64);
    }
    byte[] metadata = footer.bytes();
    Wire marked = new Wire().raw(live()).i8(0).i32(1).i8(0x82);
    return marked.raw(metadata).i32(metadata.length).raw(magic).bytes();
  }
}
