package io.iotdbwal.change;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pattern of series in the tree model. {@code *} is any text within one level, and {@code **} is
 * one or more levels. A level in backquotes is a plain name, even if it has dots or stars.
 *
 * <p>Names are compared as IoTDB stores them, backquotes included. A match allocates nothing, and
 * its time is at most proportional to the product of the two lengths.
 */
public final class PathPattern {
  private static final String ONE_LEVEL = "*";
  private static final String LEVELS = "**";
  private static final char STAR = '*';
  private static final char BACKQUOTE = '`';

  private final String text;

  /** What a device's levels must match. Here {@code **} stands for none or more. */
  private final List<String> deviceLevels;

  private final String lastLevel;

  private PathPattern(String text, List<String> deviceLevels, String lastLevel) {
    this.text = text;
    this.deviceLevels = deviceLevels;
    this.lastLevel = lastLevel;
  }

  public static PathPattern of(String pattern) {
    List<String> levels = new ArrayList<>();
    for (String level : levels(pattern)) {
      levels.addAll(level.equals(LEVELS) ? List.of(LEVELS, ONE_LEVEL) : List.of(level));
    }
    String last = levels.remove(levels.size() - 1);
    return new PathPattern(pattern, List.copyOf(levels), last);
  }

  public boolean matches(String devicePath, String measurement) {
    return matchesLevel(lastLevel, measurement) && matchesDevice(devicePath);
  }

  /**
   * The pattern for the measurements that this covers directly under a device, or null if it can
   * cover none. It is one level, and never {@code **}.
   */
  public @Nullable String measurementsOf(String devicePath) {
    return matchesDevice(devicePath) ? lastLevel : null;
  }

  /** The levels that every matching device's path begins with, as a path. It may be empty. */
  public String devicePrefix() {
    return String.join(".", deviceLevels.stream().takeWhile(PathPattern::isName).toList());
  }

  /** The last level without a wildcard that every matching device's path has, or null. */
  public @Nullable String lastDeviceName() {
    return deviceLevels.stream().filter(PathPattern::isName).reduce((a, b) -> b).orElse(null);
  }

  /** Whether this covers all the measurements of each device that it matches. */
  public boolean coversWholeDevices() {
    return lastLevel.equals(ONE_LEVEL);
  }

  /** The levels of a path, with their backquotes. */
  public static List<String> levels(String path) {
    List<String> levels = new ArrayList<>();
    for (int start = 0; start <= path.length(); ) {
      int end = levelEnd(path, start);
      levels.add(path.substring(start, end));
      start = end + 1;
    }
    return levels;
  }

  public static boolean matchesLevel(String levelPattern, String name) {
    return matchesLevel(levelPattern, name, 0, name.length());
  }

  @Override
  public String toString() {
    return text;
  }

  /** After a mismatch only the latest {@code **} need take more, which bounds the time. */
  private boolean matchesDevice(String path) {
    int next = 0;
    int retryNext = -1;
    int retryStart = 0;
    for (int start = 0; start <= path.length(); ) {
      int end = levelEnd(path, start);
      if (standsForLevels(next)) {
        retryNext = ++next;
        retryStart = end + 1;
      } else if (next < deviceLevels.size()
          && matchesLevel(deviceLevels.get(next), path, start, end)) {
        next++;
        start = end + 1;
      } else if (retryNext >= 0) {
        next = retryNext;
        start = retryStart;
        retryStart = levelEnd(path, start) + 1;
      } else {
        return false;
      }
    }
    return next == deviceLevels.size()
        || (next == deviceLevels.size() - 1 && standsForLevels(next));
  }

  private static boolean isName(String level) {
    return level.indexOf(STAR) < 0 || level.charAt(0) == BACKQUOTE;
  }

  private boolean standsForLevels(int index) {
    return index < deviceLevels.size() && deviceLevels.get(index).equals(LEVELS);
  }

  private static boolean matchesLevel(String pattern, String path, int start, int end) {
    if (isName(pattern)) {
      return pattern.length() == end - start && path.startsWith(pattern, start);
    }
    int next = 0;
    int retryNext = -1;
    int retryAt = 0;
    for (int at = start; at < end; ) {
      if (next < pattern.length() && pattern.charAt(next) == STAR) {
        retryNext = ++next;
        retryAt = at;
      } else if (next < pattern.length() && pattern.charAt(next) == path.charAt(at)) {
        next++;
        at++;
      } else if (retryNext >= 0) {
        next = retryNext;
        at = ++retryAt;
      } else {
        return false;
      }
    }
    while (next < pattern.length() && pattern.charAt(next) == STAR) {
      next++;
    }
    return next == pattern.length();
  }

  /** A doubled backquote closes the quotes and opens them again, so it needs no rule. */
  private static int levelEnd(String path, int start) {
    boolean quoted = false;
    int at = start;
    for (; at < path.length() && (quoted || path.charAt(at) != '.'); at++) {
      quoted ^= path.charAt(at) == BACKQUOTE;
    }
    return at;
  }
}
