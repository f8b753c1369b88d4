package io.iotdbwal.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * A command's outputs, in UTF-8 whatever the locale.
 *
 * @param out standard output, which unlike {@code System.out} reports failures
 * @param text the same for tables and help
 */
record Terminal(
    OutputStream out, PrintWriter text, PrintWriter err, boolean outIsTty, boolean errIsTty) {

  static Terminal ofProcess() {
    String ttys = Objects.requireNonNullElse(System.getenv("IOTDB_WAL_TERMINALS"), "");
    return of(
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        ttys.contains("1"),
        ttys.contains("2"));
  }

  static Terminal of(OutputStream out, OutputStream err, boolean outIsTty, boolean errIsTty) {
    OutputStream checked = new CheckedOutput(out);
    return new Terminal(
        checked,
        new PrintWriter(checked, false, StandardCharsets.UTF_8),
        new PrintWriter(err, true, StandardCharsets.UTF_8),
        outIsTty,
        errIsTty);
  }

  void complain(String message) {
    err.println("iotdb-wal: " + message);
  }
}
