package io.iotdbwal.cli;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells a reader that has had enough, as {@code head} does, from output that is being lost. */
final class CheckedOutput extends OutputStream {
  private static final int TYPE_BITS = 0xf000;
  private static final int PIPE = 0x1000;

  private final OutputStream out;

  /** The other end of the pipe is closed. */
  static final class ReaderLeft extends IOException {}

  CheckedOutput(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    try {
      out.write(bytes, from, length);
    } catch (IOException e) {
      if (isBrokenPipe(e)) {
        throw new ReaderLeft();
      }
      throw new Refusal("Cannot write the output: " + e.getMessage());
    }
  }

  /** The message is in the locale's language, so the kind of file decides for other languages. */
  private boolean isBrokenPipe(IOException failure) {
    if ("Broken pipe".equals(failure.getMessage())) {
      return true;
    }
    try {
      return out instanceof FileOutputStream
          && ((int) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & TYPE_BITS) == PIPE;
    } catch (IOException | UnsupportedOperationException e) {
      return false;
    }
  }
}
