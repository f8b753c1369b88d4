package io.iotdbwal.connection;

import java.util.Map;

/** A device of a table. Both maps are in the table's order, and leave out null values. */
public record TableDevice(Map<String, String> tags, Map<String, String> attributes) {}
