/** A converter that writes JSON without building a tree. It knows nothing of IoTDB. */
@NullMarked
package io.iotdbwal.connect.json;

import org.jspecify.annotations.NullMarked;
