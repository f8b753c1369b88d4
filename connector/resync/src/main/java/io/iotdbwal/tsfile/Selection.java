package io.iotdbwal.tsfile;

import io.iotdbwal.change.DeviceId;
import io.iotdbwal.change.TimeRange;
import java.util.function.Predicate;

/** Which of a region's rows are wanted. {@code table} says which model its database has. */
public record Selection(boolean table, TimeRange range, Predicate<DeviceId> devices) {}
