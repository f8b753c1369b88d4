/**
 * The rules for applying the connector's records. {@link io.iotdbwal.client.apply.ChangeParser}
 * reads a record, and each {@link io.iotdbwal.client.apply.Deletion} tells which cells it covers.
 */
@NullMarked
package io.iotdbwal.client.apply;

import org.jspecify.annotations.NullMarked;
