/** Sends a time range of a region again, as its files hold it now. */
@NullMarked
package io.iotdbwal.resync;

import org.jspecify.annotations.NullMarked;
