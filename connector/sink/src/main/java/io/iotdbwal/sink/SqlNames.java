package io.iotdbwal.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** The identifiers that are in use in one scope: a schema's tables, or a table's columns. */
final class SqlNames {
  /** PostgreSQL cuts longer identifiers short without an error. */
  private static final int MAX_BYTES = 63;

  /** In lower case, since DuckDB ignores the case even of quoted identifiers. */
  private final Set<String> taken = new HashSet<>();

  SqlNames(Collection<String> taken) {
    taken.forEach(this::add);
  }

  static String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  /** Returns whether the identifier was free. */
  boolean add(String identifier) {
    return taken.add(identifier.toLowerCase(Locale.ROOT));
  }

  /** Takes the first that is free of: the name, it with the qualifier, and it with a number. */
  String choose(String name, String qualifier) {
    String text = name.isEmpty() ? "_" : SqlText.readable(name);
    String choice = fit(text, "");
    for (int attempt = 1; !add(choice); attempt++) {
      choice = fit(text, attempt == 1 ? "_" + qualifier : "_" + qualifier + "_" + attempt);
    }
    return choice;
  }

  private static String fit(String text, String asciiSuffix) {
    CharBuffer chars = CharBuffer.wrap(text);
    UTF_8.newEncoder().encode(chars, ByteBuffer.allocate(MAX_BYTES - asciiSuffix.length()), true);
    return text.substring(0, chars.position()) + asciiSuffix;
  }
}
