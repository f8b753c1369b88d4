/** What a task keeps in the slot for operators: open gaps, and how far each region was read. */
@NullMarked
package io.iotdbwal.connect.status;

import org.jspecify.annotations.NullMarked;
