package io.iotdbwal.cli;

import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.io.OutputStream;

/** Standard output that tells a closed pipe, as after {@code head}, from output that is lost. */
final class CheckedOutput extends OutputStream {
  private final OutputStream out;
  private final OutputKind kind;

  /** The reader has closed its end of the pipe. */
  static final class PipeClosedException extends IOException {}

  CheckedOutput(OutputStream out, OutputKind kind) {
    this.out = out;
    this.kind = kind;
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
      if (kind == OutputKind.PIPE) {
        throw new PipeClosedException();
      }
      // Unchecked, since a PrintWriter would swallow an IOException.
      throw new SetupException("Cannot write the output: " + e.getMessage(), null, e);
    }
  }
}
