package io.iotdbwal.cli;

import io.iotdbwal.io.Time;
import io.iotdbwal.verify.Progress;

/** Shows a long run's progress in place on a terminal, and elsewhere as a line now and then. */
final class ProgressReports implements Progress, AutoCloseable {
  private static final long LINE_MILLIS = 10_000;

  private final Terminal terminal;
  private final Time time;
  private final ProgressLine inPlace;
  private long lineAt;

  ProgressReports(Terminal terminal, Time time) {
    this.terminal = terminal;
    this.time = time;
    inPlace = new ProgressLine(terminal.err(), time, terminal.errIsTty());
    lineAt = time.monotonicMillis() + LINE_MILLIS;
  }

  @Override
  public void show(String text) {
    inPlace.update(() -> text);
    if (!terminal.errIsTty() && time.monotonicMillis() >= lineAt) {
      terminal.err().println(text);
      lineAt = time.monotonicMillis() + LINE_MILLIS;
    }
  }

  @Override
  public void close() {
    inPlace.close();
  }
}
