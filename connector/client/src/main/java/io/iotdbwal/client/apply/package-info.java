/**
 * The rules for applying the connector's records. {@link io.iotdbwal.client.apply.ChangeParser}
 * reads a record, each {@link io.iotdbwal.client.apply.Deletion} tells which cells it covers, and
 * {@link io.iotdbwal.client.apply.Copy} applies both kinds of change in memory. {@link
 * io.iotdbwal.client.apply.Terms} tells which changes to ignore after a handover.
 */
@NullMarked
package io.iotdbwal.client.apply;

import org.jspecify.annotations.NullMarked;
