package io.iotdbwal.resync;

import java.io.IOException;

/** The files are in a state that passes by itself, such as the middle of a compaction. */
final class NotReadyException extends IOException {
  private final boolean brief;

  /** {@code brief} is false if the state can last for minutes. */
  NotReadyException(String message, boolean brief) {
    super(message);
    this.brief = brief;
  }

  boolean isBrief() {
    return brief;
  }
}
