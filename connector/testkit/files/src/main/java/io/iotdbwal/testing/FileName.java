package io.iotdbwal.testing;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A WAL file's name, parsed independently of the code under test. */
public record FileName(long version, long startIndex, boolean indexed) {
  private static final Pattern NAME = Pattern.compile("_(\\d+)-(\\d+)-([01])\\.wal");

  /** Null for any other name. */
  public static FileName parse(String name) {
    Matcher parts = NAME.matcher(name);
    return parts.matches()
        ? new FileName(
            Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), name.endsWith("1.wal"))
        : null;
  }

  public FileName withStatus(boolean holdsIndexed) {
    return new FileName(version, startIndex, holdsIndexed);
  }

  @Override
  public String toString() {
    return "_" + version + "-" + startIndex + "-" + (indexed ? 1 : 0) + ".wal";
  }
}
