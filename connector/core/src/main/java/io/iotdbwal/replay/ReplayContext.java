package io.iotdbwal.replay;

import io.iotdbwal.format.Buffers;
import io.iotdbwal.format.EntryDecoder;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Time;

/** What the readers of one thread share. */
public record ReplayContext(
    Disk disk, Time time, ReplaySettings settings, Buffers buffers, EntryDecoder decoder) {
  public ReplayContext(Disk disk, Time time, ReplaySettings settings) {
    this(disk, time, settings, new Buffers(), new EntryDecoder());
  }
}
