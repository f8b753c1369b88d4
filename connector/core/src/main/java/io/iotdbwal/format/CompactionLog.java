package io.iotdbwal.format;

import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The log that lies among a partition's TsFiles while a compaction of them runs. */
public final class CompactionLog {
  private static final Pattern NAME =
      Pattern.compile(".*\\.(inner|cross|insertion|settle)-compaction\\.log");

  /** Between kind and partition are the database, whose name can have spaces, and the region. */
  private static final Pattern LINE =
      Pattern.compile(
          "(?<role>source|target|empty) (?<kind>sequence|unsequence) .+ \\d+ (?<partition>-?\\d+)"
              + " (?<name>[-\\d]+)\\.(?:tsfile|inner|cross|settle)",
          Pattern.DOTALL);

  /** Enough for some 200,000 files. */
  private static final long MAX_BYTES = 16 << 20;

  private CompactionLog() {}

  public static boolean isLog(String fileName) {
    return NAME.matcher(fileName).matches();
  }

  /**
   * The names that the compaction's outputs will have in the end, each as {@code
   * <sequence|unsequence>/<partition>/<name>.tsfile}. A torn last line is left out.
   */
  public static List<String> targets(OpenFile file) throws IOException {
    long size = file.size();
    if (size > MAX_BYTES) {
      throw new IOException(
          "the file has %s bytes, and the limit is %s".formatted(size, MAX_BYTES));
    }
    TextLines lines = new TextLines(file, 0, size);
    List<String> targets = new ArrayList<>();
    for (String line = lines.next(); line != null; line = lines.next()) {
      Matcher parts = LINE.matcher(line);
      if (!parts.matches()) {
        throw lines.wrong("does not name a source, target or empty file of a compaction");
      }
      if (parts.group("role").equals("target")) {
        targets.add(
            "%s/%s/%s.tsfile"
                .formatted(parts.group("kind"), parts.group("partition"), parts.group("name")));
      }
    }
    return List.copyOf(targets);
  }
}
