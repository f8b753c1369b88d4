/**
 * The {@code demo} command: a tour of the connector on real servers, which checks what it shows.
 */
@NullMarked
package io.iotdbwal.sandbox.demo;

import org.jspecify.annotations.NullMarked;
