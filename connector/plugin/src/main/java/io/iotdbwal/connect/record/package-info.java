/** From changes to the topics, keys and values of Connect records. */
@NullMarked
package io.iotdbwal.connect.record;

import org.jspecify.annotations.NullMarked;
