package io.iotdbwal.connect.config;

import io.iotdbwal.connection.Address;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Checks of single values. Each describes itself for the reference page. */
final class Validators {
  private Validators() {}

  /** {@code problem} gives null for a good value. */
  record Check(String description, Function<Object, @Nullable String> problem, boolean optional)
      implements ConfigDef.Validator {
    Check(String description, Function<Object, @Nullable String> problem) {
      this(description, problem, false);
    }

    Check orUnset() {
      return new Check(description, problem, true);
    }

    @Nullable String problemWith(@Nullable Object value) {
      if (value == null || "".equals(value)) {
        return optional ? null : "It needs a value";
      }
      return problem.apply(value);
    }

    @Override
    public void ensureValid(String name, @Nullable Object value) {
      String found = problemWith(value);
      if (found != null) {
        throw new ConfigException(name, Keys.isShownWhenWrong(name) ? value : "[hidden]", found);
      }
    }

    @Override
    public String toString() {
      return description;
    }
  }

  static Check oneOf(String... values) {
    List<String> words = List.of(values);
    String all = String.join(", ", words);
    return new Check(
        all,
        value ->
            words.contains(value.toString().toLowerCase(Locale.ROOT))
                ? null
                : "Did you mean %s? The values are %s"
                    .formatted(Spelling.nearest(value.toString(), words), all));
  }

  static Check eachOf(String... values) {
    return each(oneOf(values));
  }

  static Check atLeast(int least) {
    return new Check(
        "[" + least + ",...]",
        value -> ((Number) value).longValue() < least ? "It must be at least " + least : null);
  }

  static Check topic(int maxLength) {
    String rule = "1 to " + maxLength + " ASCII letters, digits, `.`, `_` and `-`";
    Pattern legal = Pattern.compile("(?!\\.{1,2}$)[A-Za-z0-9._-]{1," + maxLength + "}");
    return new Check(
        rule, value -> legal.matcher(value.toString()).matches() ? null : "It must be " + rule);
  }

  static Check path() {
    return new Check(
        "path",
        value -> {
          try {
            return Path.of(value.toString()).toString().isEmpty() ? "It is an empty path" : null;
          } catch (InvalidPathException e) {
            return "It is not a path: " + e.getReason();
          }
        });
  }

  static Check paths() {
    return each(path());
  }

  /** Any text, or none. */
  static Check text() {
    return new Check("text", value -> null).orUnset();
  }

  static Check addresses() {
    return each(
        new Check(
            "`host:port`",
            value -> {
              try {
                Address.parse(value.toString());
                return null;
              } catch (IllegalArgumentException e) {
                return e.getMessage();
              }
            }));
  }

  static Check patterns() {
    return new Check(
            "regular expressions",
            value -> {
              try {
                NameFilter.compile(value.toString());
                return null;
              } catch (PatternSyntaxException e) {
                return e.getPattern() + " is not a regular expression: " + e.getDescription();
              }
            })
        .orUnset();
  }

  /** Empty items, as a trailing comma leaves, are ignored. */
  private static Check each(Check item) {
    return new Check(
            "list of " + item.description(),
            value ->
                ((List<?>) value)
                    .stream()
                        .filter(each -> !"".equals(each))
                        .map(item.problem())
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null))
        .orUnset();
  }
}
