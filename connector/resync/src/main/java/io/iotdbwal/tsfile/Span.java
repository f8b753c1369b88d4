package io.iotdbwal.tsfile;

/** The bytes of a file from {@code start} to before {@code end}. */
record Span(long start, long end) {}
