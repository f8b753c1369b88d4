package io.iotdbwal.cli;

import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and prints numbers of bytes for people. */
final class Sizes {
  private static final String PREFIXES = " KMGTPE";
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,20}(?:\\.\\d{1,9})?) *(?:([KMGTPE])(i?B|i?)|(B|bytes?))?");

  private Sizes() {}

  /** KB is 1000 bytes. KiB, Ki and K are 1024. */
  static long parse(String typed) {
    Matcher size = SIZE.matcher(SettingsText.strip(typed));
    String problem = Text.quote(typed) + " is not a size for the slot";
    String remedy = "Give a number and a unit, as in 20GiB or 500MB";
    if (!size.matches()) {
      throw new SetupException(problem, remedy);
    }
    BigDecimal bytes = new BigDecimal(size.group(1));
    if (size.group(2) != null) {
      BigDecimal base = BigDecimal.valueOf(size.group(3).equalsIgnoreCase("B") ? 1000 : 1024);
      bytes = bytes.multiply(base.pow(PREFIXES.indexOf(size.group(2).toUpperCase(Locale.ROOT))));
    }
    // Whoever types 20 means gigabytes, and whoever types 0 may mean no limit.
    if (bytes.compareTo(BigDecimal.valueOf(1024)) < 0) {
      throw new SetupException(problem + ", since it is less than 1 KiB", remedy);
    } else if (bytes.toBigInteger().bitLength() >= Long.SIZE) {
      throw new SetupException(problem + ", since it is 8 EiB or more", remedy);
    }
    return bytes.longValue();
  }

  static String print(long bytes) {
    int step = (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
    return step == 0
        ? bytes + " bytes"
        : String.format(
            Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, step), PREFIXES.charAt(step));
  }
}
