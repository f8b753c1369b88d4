/** The DataNode on disk: its identity, its regions and the names of their WAL files. */
@NullMarked
package io.iotdbwal.node;

import org.jspecify.annotations.NullMarked;
