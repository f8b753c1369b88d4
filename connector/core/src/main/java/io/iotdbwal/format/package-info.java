/**
 * From the bytes of IoTDB's files to what they say: the WAL, and the small files beside it and
 * beside a TsFile.
 */
@NullMarked
package io.iotdbwal.format;

import org.jspecify.annotations.NullMarked;
