/** Inserts and deletes, whatever they were read from. */
@NullMarked
package io.iotdbwal.change;

import org.jspecify.annotations.NullMarked;
