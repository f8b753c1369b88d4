package io.iotdbwal.format;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.io.OpenFile;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the {@code .resource} file beside a sealed TsFile says of it.
 *
 * @param span the times of all its devices, or null if it has none
 * @param tables the tables of its devices. Empty in the tree model
 * @param searchIndexes the highest search index in the file, by the node that accepted the write
 * @param marks left by a load or by crash recovery. Compaction keeps the highest of each node
 */
public record ResourceFile(
    @Nullable TimeRange span,
    Set<String> tables,
    Map<Integer, Long> searchIndexes,
    Set<LoadMark> marks) {
  /** One node's marks rise by {@code restarts}, and then by {@code counter}. */
  public record LoadMark(int node, int restarts, long counter) {}

  public ResourceFile {
    tables = Set.copyOf(tables);
    searchIndexes = Map.copyOf(searchIndexes);
    marks = Set.copyOf(marks);
  }

  /** Reads the file in one pass, without keeping its devices. */
  public static ResourceFile read(OpenFile file, boolean tableModel) throws IOException {
    return new ResourceReader(file, file.size()).read(tableModel);
  }
}
