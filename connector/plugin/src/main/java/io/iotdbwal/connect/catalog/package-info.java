/** Polls IoTDB's catalog, and publishes its changes on the schema and device topics. */
@NullMarked
package io.iotdbwal.connect.catalog;

import org.jspecify.annotations.NullMarked;
