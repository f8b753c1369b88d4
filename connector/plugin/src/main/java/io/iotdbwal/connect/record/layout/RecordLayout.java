package io.iotdbwal.connect.record.layout;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;

/**
 * Makes the key and the value of a record. A layout is immutable, and has one schema for each.
 *
 * @param <T> what one record holds: a {@link Cell}, a {@link Row}, a list of rows or {@link
 *     Deletes}
 */
public interface RecordLayout<T> {
  Schema keySchema();

  Schema valueSchema();

  Object key(T content, RecordContext context);

  Struct value(T content, RecordContext context);
}
