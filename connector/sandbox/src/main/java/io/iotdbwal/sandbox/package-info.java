/**
 * Starts real IoTDB, Kafka and Connect servers, each as a process of its own on loopback ports.
 * {@link io.iotdbwal.sandbox.Sandbox} is the way in.
 */
@NullMarked
package io.iotdbwal.sandbox;

import org.jspecify.annotations.NullMarked;
