/** What IoTDB says of its databases, tables and TTLs. None of it is on a DataNode's disk. */
@NullMarked
package io.iotdbwal.catalog;

import org.jspecify.annotations.NullMarked;
