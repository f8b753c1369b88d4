/** For consumers of the connector's topics: turns gap events into exceptions. */
@NullMarked
package io.iotdbwal.client;

import org.jspecify.annotations.NullMarked;
