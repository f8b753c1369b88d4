package io.iotdbwal.cli;

import com.fasterxml.jackson.core.JsonGenerationException;
import io.iotdbwal.connection.ConnectionException;
import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.apache.kafka.common.config.ConfigException;

/** Puts failures into words for the user. */
final class Failures {
  private Failures() {}

  /** Whether input or the environment can cause a failure. Any other is a bug. */
  static boolean isExpected(Throwable failure) {
    return failure instanceof SetupException
        || (failure instanceof IOException && !(failure instanceof JsonGenerationException))
        || failure instanceof UncheckedIOException
        || hasPlainMessage(failure);
  }

  /** The problem, followed by its remedy if one is known. */
  static String explain(Throwable failure) {
    return String.valueOf(asSetupProblem(failure).getMessage());
  }

  static SetupException asSetupProblem(Throwable failure) {
    if (failure instanceof UncheckedIOException && failure.getCause() != null) {
      return asSetupProblem(failure.getCause());
    }
    if (failure instanceof FileSystemException failed && failed.getFile() != null) {
      String file = Text.quote(failed.getFile());
      if (failed instanceof NoSuchFileException) {
        return new SetupException(file + " does not exist");
      }
      if (failed instanceof AccessDeniedException) {
        return new SetupException(
            "User %s has no permission for %s"
                .formatted(Text.quote(System.getProperty("user.name")), file),
            "Run as the user that owns IoTDB's files, or for a slot as its owner");
      }
      if (failed.getReason() != null) {
        return new SetupException(file + ": " + failed.getReason());
      }
    }
    String message = failure.getMessage();
    return hasPlainMessage(failure) && message != null
        ? new SetupException(message)
        : SetupException.in(failure).orElseGet(() -> new SetupException(Text.describe(failure)));
  }

  private static boolean hasPlainMessage(Throwable failure) {
    return failure instanceof UnsupportedWalException
        || failure instanceof ConnectionException
        || failure instanceof ConfigException;
  }
}
