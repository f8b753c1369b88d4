package io.iotdbwal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What an output is connected to, by its file type. {@code System.console()} cannot tell: it says
 * nothing about standard error, or about pipes.
 */
enum OutputKind {
  TERMINAL,
  /** A pipe, or a socket, which some shells use as one. */
  PIPE,
  OTHER;

  // The file types of stat(2).
  private static final int S_IFMT = 0xf000;
  private static final int S_IFIFO = 0x1000;
  private static final int S_IFCHR = 0x2000;
  private static final int S_IFSOCK = 0xc000;

  static OutputKind of(Path output) {
    try {
      return switch ((int) Files.getAttribute(output, "unix:mode") & S_IFMT) {
        case S_IFIFO, S_IFSOCK -> PIPE;
        case S_IFCHR -> Files.isSameFile(output, Path.of("/dev/null")) ? OTHER : TERMINAL;
        default -> OTHER;
      };
    } catch (IOException | UnsupportedOperationException e) {
      return OTHER;
    }
  }
}
