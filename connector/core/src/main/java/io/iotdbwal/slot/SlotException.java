package io.iotdbwal.slot;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A slot that cannot be used as configured. The message names the ways out. */
public final class SlotException extends IOException {
  SlotException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
