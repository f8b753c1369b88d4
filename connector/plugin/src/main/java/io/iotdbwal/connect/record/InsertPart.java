package io.iotdbwal.connect.record;

import io.iotdbwal.change.Insert;
import io.iotdbwal.connect.record.layout.Device;
import io.iotdbwal.source.Position;

/**
 * The row or cell with which a record begins, or which is rejected.
 *
 * @param row its index in the insert
 * @param wholeRow false for just the cell in the position's column
 */
record InsertPart(Position at, Insert insert, int row, Device device, boolean wholeRow) {}
