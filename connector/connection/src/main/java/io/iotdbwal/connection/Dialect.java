package io.iotdbwal.connection;

/** IoTDB's two kinds of SQL. Each sees only the databases of its own model. */
public enum Dialect {
  TREE,
  TABLE
}
