/** The classes that a Connect worker loads. */
@NullMarked
package io.iotdbwal.connect;

import org.jspecify.annotations.NullMarked;
