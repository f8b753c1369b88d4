package io.iotdbwal.node;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A name of the form {@code _<versionId>-<startSearchIndex>-<status>.wal}.
 *
 * @param startIndex the last search index that was written before the file was opened
 * @param indexed false once the server has found that the file holds no indexed entry
 */
public record WalFileName(long version, long startIndex, boolean indexed) {
  private static final Pattern NAME =
      Pattern.compile("_(0|[1-9]\\d{0,17})-(0|[1-9]\\d{0,17})-([01])\\.wal");

  /** Null for any other name, such as a checkpoint's. */
  public static @Nullable WalFileName parse(String name) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return null;
    }
    return new WalFileName(
        Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), parts.group(3).equals("1"));
  }

  /** The WAL files among some names, by version id. */
  public static NavigableMap<Long, WalFileName> byVersion(List<String> names) {
    NavigableMap<Long, WalFileName> files = new TreeMap<>();
    for (String name : names) {
      WalFileName file = parse(name);
      if (file != null) {
        // A listing that races with a roll can show both names. The one with status 0 is newer.
        files.merge(file.version(), file, (one, other) -> one.indexed() ? other : one);
      }
    }
    return files;
  }

  public WalFileName withStatus(boolean holdsIndexed) {
    return new WalFileName(version, startIndex, holdsIndexed);
  }

  @Override
  public String toString() {
    return "_" + version + "-" + startIndex + "-" + (indexed ? 1 : 0) + ".wal";
  }
}
