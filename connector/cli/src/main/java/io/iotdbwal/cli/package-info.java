/** The commands of {@code bin/iotdb-wal}. */
@NullMarked
package io.iotdbwal.cli;

import org.jspecify.annotations.NullMarked;
