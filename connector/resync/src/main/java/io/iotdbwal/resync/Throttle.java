package io.iotdbwal.resync;

import io.iotdbwal.io.OpenFile;
import io.iotdbwal.io.Time;
import java.io.IOException;

/** Counts the bytes read from TsFiles, and says when reading may go on. */
final class Throttle {
  /** Time in which nothing was read earns no more than this. */
  private static final long BURST_MILLIS = 100;

  private final Time time;
  private final long bytesPerSecond;
  private double readyAt;

  /** A rate of 0 is no limit. */
  Throttle(Time time, long bytesPerSecond) {
    this.time = time;
    this.bytesPerSecond = bytesPerSecond;
    this.readyAt = (double) time.monotonicMillis();
  }

  /** The monotonic time from which more may be read. */
  long readyAt() {
    return (long) readyAt;
  }

  /** The same file, with its reads counted. */
  OpenFile meter(OpenFile file) {
    if (bytesPerSecond == 0) {
      return file;
    }
    return new OpenFile() {
      @Override
      public long size() throws IOException {
        return file.size();
      }

      @Override
      public int read(long position, byte[] into, int offset, int length) throws IOException {
        int count = file.read(position, into, offset, length);
        double from = Math.max(readyAt, (double) (time.monotonicMillis() - BURST_MILLIS));
        readyAt = from + 1000.0 * Math.max(0, count) / bytesPerSecond;
        return count;
      }

      @Override
      public void close() throws IOException {
        file.close();
      }
    };
  }
}
