/** The running task: regions in, Connect records out. */
@NullMarked
package io.iotdbwal.connect.task;

import org.jspecify.annotations.NullMarked;
