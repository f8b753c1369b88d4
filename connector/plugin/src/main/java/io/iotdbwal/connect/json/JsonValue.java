package io.iotdbwal.connect.json;

/** A value whose JSON is yet to be written. Any thread may write it, but only one at a time. */
public interface JsonValue {
  /** Called within {@link JsonWriter#toBytes}. */
  void writeTo(JsonWriter out);
}
