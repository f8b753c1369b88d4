package io.iotdbwal.io;

/** The files, the clock and the threads of one process. Tests replace any of them. */
public record Platform(Disk disk, Time time, Threads threads) {
  public static final Platform SYSTEM = new Platform(Disk.LOCAL, Time.SYSTEM, Threads.SYSTEM);
}
