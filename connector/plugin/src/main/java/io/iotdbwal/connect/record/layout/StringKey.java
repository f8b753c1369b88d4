package io.iotdbwal.connect.record.layout;

/** The values of {@code record.key}: what the string key of an insert names. */
public enum StringKey {
  REGION,
  DEVICE;

  public String of(Device device, RecordContext context) {
    return this == DEVICE ? device.key() : context.regionKey();
  }
}
