package io.iotdbwal.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.Deletion;
import io.iotdbwal.format.ResourceFile;
import io.iotdbwal.io.FileStamp;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the inventory keeps of one sealed TsFile.
 *
 * @param span null if the file has no row
 * @param searchIndex the highest of this node's search indexes in it, or -1
 * @param replicated whether it holds writes that another node accepted
 * @param sealedAt when its resource file was written, in milliseconds since 1970
 */
record DataFile(
    @Nullable TimeRange span,
    Set<String> tables,
    Set<ResourceFile.LoadMark> marks,
    long searchIndex,
    boolean replicated,
    long sealedAt,
    Deletions deletions) {

  DataFile {
    // An inventory can have a hundred thousand of these, and most of the sets are empty.
    tables = Set.copyOf(tables);
    marks = Set.copyOf(marks);
  }

  /**
   * How far the file's deletions were read.
   *
   * @param last the digest of the last one, which shows whether the file has only grown since
   */
  record Deletions(long bytes, int count, long last) {
    static final Deletions NONE = new Deletions(0, 0, 0);

    static Deletions of(long bytes, List<Deletion> all) {
      return all.isEmpty()
          ? new Deletions(bytes, 0, 0)
          : new Deletions(bytes, all.size(), Json.digest(all.get(all.size() - 1).delete()));
    }

    /** The deletes that were added since, or null if IoTDB has rewritten the file. */
    @Nullable List<Delete> added(List<Deletion> all) {
      if (count > all.size() || (count > 0 && Json.digest(all.get(count - 1).delete()) != last)) {
        return null;
      }
      return all.subList(count, all.size()).stream().map(Deletion::delete).toList();
    }
  }

  /** Reads the resource file, and no deletions. */
  static DataFile read(RegionContext region, Path tsFile) throws IOException {
    Path path = DataFolders.beside(tsFile, DataFolders.RESOURCE_SUFFIX);
    ResourceFile resource =
        Opened.read(region.disk(), path, file -> ResourceFile.read(file, region.isTableModel()));
    FileStamp stamp = region.disk().stat(path);
    if (stamp == null) {
      throw DataListing.changed();
    }
    int node = region.identity().node();
    return new DataFile(
        resource.span(),
        resource.tables(),
        resource.marks(),
        resource.searchIndexes().getOrDefault(node, -1L),
        resource.searchIndexes().keySet().stream().anyMatch(other -> other != node),
        TimeUnit.NANOSECONDS.toMillis(stamp.modifiedNanos()),
        Deletions.NONE);
  }

  DataFile with(Deletions read) {
    return new DataFile(span, tables, marks, searchIndex, replicated, sealedAt, read);
  }

  boolean overlaps(TimeRange range) {
    return span != null && span.overlaps(range);
  }

  /** One of this file's deletes, limited to the file's times. Null if that leaves nothing. */
  @Nullable Delete limit(Delete delete) {
    TimeRange range = span == null ? null : span.within(delete.from(), delete.to());
    return range == null ? null : delete.during(range);
  }
}
