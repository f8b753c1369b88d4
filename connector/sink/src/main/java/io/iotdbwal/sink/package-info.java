/**
 * A sink connector that keeps an exact copy of IoTDB's data in PostgreSQL or DuckDB.
 *
 * <p>{@code RunningSink} survives outages by replacing its {@code Session}, which reads records
 * into batches. {@code Target} writes each batch in one transaction, with its Kafka offsets.
 */
@NullMarked
package io.iotdbwal.sink;

import org.jspecify.annotations.NullMarked;
