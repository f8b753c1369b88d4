package io.iotdbwal.connect.config;

import io.iotdbwal.io.Text;

/** The topics that need the connection to IoTDB. */
public enum CatalogTopic {
  SCHEMA,
  DEVICES;

  public String topic(String prefix) {
    return prefix + "-" + Text.label(this);
  }
}
