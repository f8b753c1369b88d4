package io.iotdbwal.tsfile;

import io.iotdbwal.format.Deletion;
import io.iotdbwal.io.OpenFile;
import java.nio.file.Path;
import java.util.List;

/**
 * An open TsFile with its deletions. Whoever opened it closes it.
 *
 * @param path for messages alone, since IoTDB may have deleted the name
 */
public record SealedFile(
    DataFileName name, Path path, OpenFile content, List<Deletion> deletions) {}
