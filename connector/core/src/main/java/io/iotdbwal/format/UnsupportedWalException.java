package io.iotdbwal.format;

/** Input that this connector cannot read, and must not skip. Retrying does not help. */
public final class UnsupportedWalException extends RuntimeException {
  public UnsupportedWalException(String message) {
    super(message);
  }

  public UnsupportedWalException(String message, Throwable cause) {
    super(message, cause);
  }
}
