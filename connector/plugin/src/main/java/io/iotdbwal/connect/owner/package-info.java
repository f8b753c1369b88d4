/** Which regions a task publishes under {@code replicated.inserts=owner}. */
@NullMarked
package io.iotdbwal.connect.owner;

import org.jspecify.annotations.NullMarked;
