/** A read-only client of IoTDB, for the facts that are on no DataNode's disk. */
@NullMarked
package io.iotdbwal.connection;

import org.jspecify.annotations.NullMarked;
