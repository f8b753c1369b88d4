package io.iotdbwal.connection;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Quoting for IoTDB's two dialects. */
public final class Sql {
  /** A doubled backquote reads as two quoted parts, which leaves it as it is. */
  private static final Pattern LEVEL = Pattern.compile("`[^`]*`|[^.`]+");

  private Sql() {}

  /** The name of a database, table or column. */
  public static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /**
   * A level of a tree path, such as a measurement, as IoTDB lists it. It lists keywords and
   * constants bare, as in {@code root} and {@code null}, and does not take them back that way.
   */
  public static String level(String listed) {
    return listed.startsWith("`") ? listed : '`' + listed + '`';
  }

  /** A tree path as IoTDB lists it. */
  public static String path(String listed) {
    return LEVEL
        .matcher(listed)
        .replaceAll(
            each ->
                Matcher.quoteReplacement(each.start() == 0 ? each.group() : level(each.group())));
  }

  /** A string value. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
