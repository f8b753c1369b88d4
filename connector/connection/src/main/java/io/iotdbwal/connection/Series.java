package io.iotdbwal.connection;

/**
 * A series of the tree model. Its names have the backquotes that they need in a query.
 *
 * @param compressedBySdt whether IoTDB drops points of it at a flush, by swinging door trending
 */
public record Series(
    String device, String measurement, String type, String encoding, boolean compressedBySdt) {}
