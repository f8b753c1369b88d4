package io.iotdbwal.tsfile;

import io.iotdbwal.change.DeviceId;

/** A place in the order in which rows are read: by device, then by time. */
public record RowKey(DeviceId device, long time) {}
