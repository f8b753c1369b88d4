package io.iotdbwal.tsfile;

import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A TsFile's name within its region: {@code <kind>/<partition>/<time>-<version>-<inner>-<cross>}.
 *
 * @param time when a flushed or loaded file was created. Compaction can make one up
 * @param inner the number of compactions within its kind
 * @param cross the number of compactions between the two kinds
 */
public record DataFileName(
    boolean sequence, long partition, long time, long version, long inner, long cross) {
  public static final String SUFFIX = ".tsfile";

  /** Where files hold the same cell, the last in this order wins. */
  public static final Comparator<DataFileName> RANK =
      Comparator.comparing((DataFileName name) -> !name.sequence)
          .thenComparingLong(DataFileName::version)
          .thenComparingLong(DataFileName::time)
          .thenComparingLong(DataFileName::inner)
          .thenComparingLong(DataFileName::cross)
          .thenComparingLong(DataFileName::partition);

  private static final Pattern FORM =
      Pattern.compile(
          "(un)?sequence/(-?\\d{1,18})/(-?\\d{1,18})-(\\d{1,18})-(\\d{1,9})-(\\d{1,9})\\.tsfile");

  /** Reads what {@link #toString} writes. Null for any other text. */
  public static @Nullable DataFileName parse(String text) {
    Matcher parts = FORM.matcher(text);
    return parts.matches()
        ? new DataFileName(
            parts.group(1) == null,
            Long.parseLong(parts.group(2)),
            Long.parseLong(parts.group(3)),
            Long.parseLong(parts.group(4)),
            Long.parseLong(parts.group(5)),
            Long.parseLong(parts.group(6)))
        : null;
  }

  /** The name of the folder for files of one kind. */
  public static String kind(boolean sequence) {
    return sequence ? "sequence" : "unsequence";
  }

  public boolean isCompacted() {
    return inner > 0 || cross > 0;
  }

  /** The name in the partition's folder. */
  public String fileName() {
    return time + "-" + version + "-" + inner + "-" + cross + SUFFIX;
  }

  @Override
  public String toString() {
    return kind(sequence) + "/" + partition + "/" + fileName();
  }
}
