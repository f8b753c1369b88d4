package io.iotdbwal.client.apply;

/**
 * IoTDB's types. A point names its type, and so does a record with {@code types}. A schema tells
 * less: it gives {@link #INT64} for a TIMESTAMP, {@link #STRING} for a TEXT and {@link #BLOB} for
 * an OBJECT.
 */
public enum FieldType {
  /** Values are {@link Boolean}. */
  BOOLEAN,
  /** Values are {@link Integer}. */
  INT32,
  /** Values are {@link Long}. */
  INT64,
  /** Values are {@link Long}, in {@link Source#timeUnit()}. */
  TIMESTAMP,
  /** Values are {@link Float}. */
  FLOAT,
  /** Values are {@link Double}. */
  DOUBLE,
  /** Values are {@link String}. */
  TEXT,
  /** Values are {@link String}. */
  STRING,
  /** Values are {@link java.time.LocalDate}. */
  DATE,
  /** Values are {@code byte[]}. */
  BLOB,
  /** Values are {@code byte[]}: IoTDB's reference, not the content. */
  OBJECT
}
