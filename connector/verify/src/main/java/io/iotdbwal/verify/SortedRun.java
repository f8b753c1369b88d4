package io.iotdbwal.verify;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.iotdbwal.verify.RowSorter.Cursor;
import io.iotdbwal.verify.RowSorter.Entry;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import net.jpountz.lz4.LZ4BlockInputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;

/** Sorted entries in a temporary file. On Unix it has no name, so a killed process leaves none. */
final class SortedRun implements Closeable {
  private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES + 1 + Integer.BYTES;

  private final FileChannel file;
  private final int level;
  private long entries;

  private SortedRun(FileChannel file, int level) {
    this.file = file;
    this.level = level;
  }

  /** {@code level} counts the merges that the entries have been through. */
  static SortedRun write(Path dir, int level, Cursor entries) throws IOException {
    Path path = Files.createTempFile(dir, "iotdb-wal-verify", null);
    SortedRun run = new SortedRun(FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE), level);
    try {
      run.fill(entries);
      return run;
    } catch (IOException e) {
      run.close();
      throw e;
    }
  }

  int level() {
    return level;
  }

  /** Ends any earlier reading. */
  Cursor read() throws IOException {
    DataInputStream in =
        new DataInputStream(
            LZ4BlockInputStream.newBuilder().build(Channels.newInputStream(file.position(0))));
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    long[] left = {entries};
    return () -> {
      if (left[0] == 0) {
        return null;
      }
      left[0]--;
      in.readFully(header.clear().array());
      Entry entry =
          new Entry(
              header.getInt(), header.getLong(), header.get() != 0, new byte[header.getInt()]);
      in.readFully(entry.body());
      return entry;
    };
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void fill(Cursor source) throws IOException {
    LZ4BlockOutputStream out = new LZ4BlockOutputStream(Channels.newOutputStream(file));
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
    for (Entry entry = source.next(); entry != null; entry = source.next()) {
      header.clear().putInt(entry.device()).putLong(entry.time());
      out.write(header.put((byte) (entry.logged() ? 1 : 0)).putInt(entry.body().length).array());
      out.write(entry.body());
      entries++;
    }
    out.finish();
  }
}
