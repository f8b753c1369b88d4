package io.iotdbwal.cli;

import io.iotdbwal.format.UnsupportedWalException;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.apache.kafka.common.KafkaException;

/** Input that a command cannot work with. The message is all that the user sees. */
final class Refusal extends RuntimeException {
  Refusal(String message) {
    super(message);
  }

  /** Any failure in words for the user. */
  static String explain(Throwable error) {
    if (error instanceof UncheckedIOException && error.getCause() != null) {
      return explain(error.getCause());
    }
    if (error instanceof FileSystemException failed && failed.getFile() != null) {
      String file = Text.quote(failed.getFile());
      if (failed instanceof NoSuchFileException) {
        return file + " does not exist";
      }
      if (failed instanceof AccessDeniedException) {
        return "User %s has no permission for %s. Run as the user that owns IoTDB's files"
            .formatted(Text.quote(System.getProperty("user.name")), file);
      }
      if (failed.getReason() != null) {
        return file + ": " + failed.getReason();
      }
    }
    boolean inWords =
        error instanceof Refusal
            || error instanceof UnsupportedWalException
            || SetupException.in(error).isPresent()
            || error instanceof KafkaException;
    String message = error.getMessage();
    return inWords && message != null ? message : Text.describe(error);
  }
}
