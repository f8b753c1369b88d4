package io.iotdbwal.testing;

import io.iotdbwal.io.Time;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when told to. */
public final class ManualTime implements Time {
  public static final long START_WALL_MILLIS = 1_767_225_600_000L;

  private final AtomicLong elapsed = new AtomicLong();

  public void advance(long millis) {
    elapsed.addAndGet(millis);
  }

  @Override
  public long wallMillis() {
    return START_WALL_MILLIS + elapsed.get();
  }

  @Override
  public long monotonicMillis() {
    return elapsed.get();
  }
}
