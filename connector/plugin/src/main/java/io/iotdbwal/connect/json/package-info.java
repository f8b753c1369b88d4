/**
 * Writes JSON without building a tree, in a converter or in the task. It knows nothing of IoTDB.
 */
@NullMarked
package io.iotdbwal.connect.json;

import org.jspecify.annotations.NullMarked;
