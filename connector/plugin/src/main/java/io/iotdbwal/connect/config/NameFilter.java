package io.iotdbwal.connect.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** An include list and an exclude list of regular expressions, which match whole names. */
public final class NameFilter {
  private static final String DOTTED_I = "İ";

  private final List<Pattern> include;
  private final List<Pattern> exclude;
  private final boolean foldsCase;

  /** {@code foldsCase} is for the table model, whose names IoTDB stores in lower case. */
  NameFilter(String include, String exclude, boolean foldsCase) {
    int flags = foldsCase ? Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE : 0;
    this.include = compile(include, flags);
    this.exclude = compile(exclude, flags);
    this.foldsCase = foldsCase;
  }

  public boolean accepts(String name) {
    return (include.isEmpty() || includes(name)) && !matches(exclude, name);
  }

  public boolean acceptsAll() {
    return include.isEmpty() && exclude.isEmpty();
  }

  /** Whether the include list itself matches a name. */
  boolean includes(String name) {
    return matches(include, name);
  }

  static List<Pattern> compile(String list) {
    return compile(list, 0);
  }

  /** Splits at commas, but not at those that are escaped or inside braces or brackets. */
  private static List<Pattern> compile(String list, int flags) {
    List<Pattern> patterns = new ArrayList<>();
    int depth = 0;
    int start = 0;
    boolean escaped = false;
    for (int i = 0; i <= list.length(); i++) {
      if (i == list.length() || (list.charAt(i) == ',' && depth == 0 && !escaped)) {
        String pattern = list.substring(start, i).trim();
        if (!pattern.isEmpty()) {
          patterns.add(Pattern.compile(pattern, Pattern.DOTALL | flags));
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

  private boolean matches(List<Pattern> patterns, String name) {
    // Only this capital becomes two characters in lower case, which no pattern flag allows for.
    String capital = foldsCase ? name.replace(DOTTED_I.toLowerCase(Locale.ROOT), DOTTED_I) : name;
    return anyMatches(patterns, name) || (!capital.equals(name) && anyMatches(patterns, capital));
  }

  private static boolean anyMatches(List<Pattern> patterns, String name) {
    for (Pattern pattern : patterns) {
      if (pattern.matcher(name).matches()) {
        return true;
      }
    }
    return false;
  }
}
