package io.iotdbwal.format;

import java.io.IOException;

/** The stream ended inside an entry. In a live file that is routine, so this has no trace. */
final class IncompleteEntry extends IOException {
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
