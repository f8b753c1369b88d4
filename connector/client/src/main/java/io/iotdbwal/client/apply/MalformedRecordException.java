package io.iotdbwal.client.apply;

import org.jspecify.annotations.Nullable;

/** A value is not the JSON of an insert or a delete. The message names the cause. */
public final class MalformedRecordException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  MalformedRecordException(String reason) {
    this(reason, null);
  }

  MalformedRecordException(String reason, @Nullable Throwable cause) {
    super("Not an insert or a delete: " + reason, cause);
  }
}
