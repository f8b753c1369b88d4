/**
 * The {@code demo} command: a tour of the connector on real servers, which checks what it shows.
 */
@NullMarked
package io.iotdbwal.demo;

import org.jspecify.annotations.NullMarked;
