package io.iotdbwal.format;

import java.io.IOException;

/** Bytes that cannot be what the format requires at their place. */
public final class CorruptWalException extends IOException {
  CorruptWalException(String message) {
    super(message);
  }

  CorruptWalException(String message, Throwable cause) {
    super(message, cause);
  }
}
