/** Reads a region's WAL files in order, and reports everything that it cannot read. */
@NullMarked
package io.iotdbwal.replay;

import org.jspecify.annotations.NullMarked;
