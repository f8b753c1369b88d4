/** Reads the rows of IoTDB's data files, merged as SELECT merges them. */
@NullMarked
package io.iotdbwal.tsfile;

import org.jspecify.annotations.NullMarked;
