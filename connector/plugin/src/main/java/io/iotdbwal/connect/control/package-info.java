/** What the connector publishes about itself: gap events and heartbeats. */
@NullMarked
package io.iotdbwal.connect.control;

import org.jspecify.annotations.NullMarked;
