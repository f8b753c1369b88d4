package io.iotdbwal.connect.record;

/**
 * Stands for a cell that is not UTF-8, until {@link CellNotes} has noted it.
 *
 * @param published what the record holds for it
 * @param base64 whether that is the Base64 of its bytes, and not a text with U+FFFD
 */
record InvalidText(String published, boolean base64) {}
