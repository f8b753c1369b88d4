package io.iotdbwal.cli;

import io.iotdbwal.io.Time;
import java.io.PrintWriter;
import java.util.function.Supplier;

/** A progress line that is redrawn in place. It appears only after a second of work. */
final class ProgressLine implements AutoCloseable {
  private static final String ERASE = "\u001b[K";
  private static final long FIRST_MILLIS = 1000;
  private static final long NEXT_MILLIS = 200;

  private final PrintWriter err;
  private final Time time;
  private final boolean wanted;
  private long dueAt;
  private boolean shown;

  ProgressLine(PrintWriter err, Time time, boolean wanted) {
    this.err = err;
    this.time = time;
    this.wanted = wanted;
    dueAt = time.monotonicMillis() + FIRST_MILLIS;
  }

  void update(Supplier<String> text) {
    if (wanted && time.monotonicMillis() >= dueAt) {
      // Returns the cursor to column 0, so that a log line overwrites this one.
      err.print(text.get() + ERASE + "\r");
      err.flush();
      shown = true;
      dueAt = time.monotonicMillis() + NEXT_MILLIS;
    }
  }

  @Override
  public void close() {
    if (shown) {
      err.print(ERASE);
      err.flush();
    }
  }
}
