/**
 * Keeps WAL files by hard links until they are published. Several threads and processes work on one
 * slot with no lock: every step is atomic and can be repeated, so a kill at any point does no harm.
 */
@NullMarked
package io.iotdbwal.slot;

import org.jspecify.annotations.NullMarked;
