/** {@code iotdb-wal bench}: the connector and its peers, measured in one run on real servers. */
@NullMarked
package io.iotdbwal.bench;

import org.jspecify.annotations.NullMarked;
