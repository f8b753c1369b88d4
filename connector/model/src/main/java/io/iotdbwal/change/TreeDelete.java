package io.iotdbwal.change;

/**
 * Deletes the points of the series that a path pattern matches. Both times are inclusive, and the
 * extremes of {@code long} mean unbounded.
 */
public record TreeDelete(String path, long from, long to) implements Change {}
