/**
 * Starts real IoTDB, Kafka and Connect servers, each as a process of its own on loopback ports.
 * {@link io.iotdbwal.testing.servers.Sandbox} is the way in.
 */
@NullMarked
package io.iotdbwal.testing.servers;

import org.jspecify.annotations.NullMarked;
