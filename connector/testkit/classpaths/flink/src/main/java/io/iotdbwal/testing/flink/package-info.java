/** Runs in a process of its own, on Flink's class path. */
@NullMarked
package io.iotdbwal.testing.flink;

import org.jspecify.annotations.NullMarked;
