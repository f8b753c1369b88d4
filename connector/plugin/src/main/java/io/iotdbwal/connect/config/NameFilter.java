package io.iotdbwal.connect.config;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** An include list and an exclude list of regular expressions, which match whole names. */
public final class NameFilter {
  private final List<Pattern> include;
  private final List<Pattern> exclude;

  NameFilter(String include, String exclude) {
    this.include = compile(include);
    this.exclude = compile(exclude);
  }

  public boolean accepts(String name) {
    return (include.isEmpty() || includes(name)) && !matches(exclude, name);
  }

  /** Whether the include list itself matches a name. */
  boolean includes(String name) {
    return matches(include, name);
  }

  /** Splits at commas, but not at those that are escaped or inside braces or brackets. */
  static List<Pattern> compile(String list) {
    List<Pattern> patterns = new ArrayList<>();
    int depth = 0;
    int start = 0;
    boolean escaped = false;
    for (int i = 0; i <= list.length(); i++) {
      if (i == list.length() || (list.charAt(i) == ',' && depth == 0 && !escaped)) {
        String pattern = list.substring(start, i).trim();
        if (!pattern.isEmpty()) {
          patterns.add(Pattern.compile(pattern, Pattern.DOTALL));
        }
        start = i + 1;
      } else if (escaped) {
        escaped = false;
      } else {
        char c = list.charAt(i);
        escaped = c == '\\';
        depth = Math.max(0, depth + (c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0));
      }
    }
    return patterns;
  }

  private static boolean matches(List<Pattern> patterns, String name) {
    for (Pattern pattern : patterns) {
      if (pattern.matcher(name).matches()) {
        return true;
      }
    }
    return false;
  }
}
