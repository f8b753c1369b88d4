/** From the bytes of a WAL file to the changes that it logs. */
@NullMarked
package io.iotdbwal.format;

import org.jspecify.annotations.NullMarked;
