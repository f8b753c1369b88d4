/** What Connect stores for the connector. These are public formats. */
@NullMarked
package io.iotdbwal.connect.offset;

import org.jspecify.annotations.NullMarked;
