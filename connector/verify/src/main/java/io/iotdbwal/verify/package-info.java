/**
 * Compares what applying the topics gives with what SELECT returns, while both change. {@link
 * io.iotdbwal.verify.Rounds} has the procedure, and {@link io.iotdbwal.verify.Cell} the rule for
 * one cell.
 */
@NullMarked
package io.iotdbwal.verify;

import org.jspecify.annotations.NullMarked;
