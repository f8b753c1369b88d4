/** Follows a region's files in order, and accounts for everything that it cannot read. */
@NullMarked
package io.iotdbwal.replay;

import org.jspecify.annotations.NullMarked;
