package io.iotdbwal.compat;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * One run of a release.
 *
 * @param slotAtStart the slot's gauges before the first poll, or none if they change without one
 */
record Fixture(Setup setup, JsonNode slotAtStart, Outcome outcome) {}
