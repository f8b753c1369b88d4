package io.iotdbwal.resync;

import io.iotdbwal.io.FileStamp;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * IoTDB's latest start.
 *
 * @param at in milliseconds since 1970
 * @param count the number of its starts
 */
record Boot(long at, long count) {
  static final Boot UNKNOWN = new Boot(0, 0);

  /** IoTDB counts its starts in this file, and so rewrites it at each. */
  private static final String COUNTER = "pipe/reboot_times.txt";

  /** {@code known} saves reading the file if it has not changed. */
  static Boot latest(RegionContext region, Boot known) throws IOException {
    Path file = region.task().node.folders().systemDir().resolve(COUNTER);
    FileStamp stamp = region.disk().stat(file);
    long at = stamp == null ? 0 : TimeUnit.NANOSECONDS.toMillis(stamp.modifiedNanos());
    if (stamp == null || at == known.at) {
      return stamp == null ? UNKNOWN : known;
    }
    String count = new String(region.disk().readAll(file), StandardCharsets.UTF_8).strip();
    return new Boot(at, count.matches("\\d{1,18}") ? Long.parseLong(count) : 0);
  }

  /** Whether a file was created before this start. Compaction can halve a name's time. */
  boolean follows(DataFileName file) {
    return file.time() < at && file.time() > at / 4 * 3;
  }

  /** Whether a marked file was open at this start, so that its mark is no load's. */
  boolean recovered(DataFileName name, DataFile file) {
    return !name.isCompacted() && follows(name) && file.sealedAt() >= at;
  }
}
