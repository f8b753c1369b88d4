/**
 * How cells, rows and deletes look as a record's key and value. Nothing here knows where a change
 * was read, or how much of it fits a record.
 */
@NullMarked
package io.iotdbwal.connect.record.layout;

import org.jspecify.annotations.NullMarked;
