package io.iotdbwal.connection;

/** Quoting for the table dialect. The tree model's names come from IoTDB already quoted. */
public final class Sql {
  private Sql() {}

  /** The name of a database, table or column. */
  public static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A string value. */
  public static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
