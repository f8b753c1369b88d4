package io.iotdbwal.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/**
 * A command's outputs, in UTF-8 whatever the locale.
 *
 * @param out standard output, which unlike {@code System.out} reports failures
 * @param text standard output as a writer, for tables and help
 */
record Terminal(
    OutputStream out, PrintWriter text, PrintWriter err, boolean outIsTty, boolean errIsTty) {

  static Terminal ofProcess() {
    return of(
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        OutputKind.of(Path.of("/dev/stdout")),
        OutputKind.of(Path.of("/dev/stderr")));
  }

  static Terminal of(OutputStream out, OutputStream err, OutputKind outKind, OutputKind errKind) {
    OutputStream checked = new CheckedOutput(out, outKind);
    return new Terminal(
        checked,
        new PrintWriter(checked, false, StandardCharsets.UTF_8),
        new PrintWriter(err, true, StandardCharsets.UTF_8),
        outKind == OutputKind.TERMINAL,
        errKind == OutputKind.TERMINAL);
  }

  void printWarning(String message) {
    err.println("WARN " + message);
  }

  void printError(String message) {
    err.println("iotdb-wal: " + message);
  }
}
