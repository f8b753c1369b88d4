package io.iotdbwal.tsfile;

import io.iotdbwal.change.TableDelete;
import io.iotdbwal.change.TimeRange;
import io.iotdbwal.format.Deletion;
import java.io.IOException;
import java.util.List;

/**
 * Finds the names of tags that a file has values for, but no name. IoTDB 2.0.1-beta stores a
 * table's schema at a file's first insert, and so misses a tag that is added before the flush.
 */
public interface TagNames {
  /** The table's tags as another file names them: at least {@code count}, if any has so many. */
  List<String> find(String table, int count) throws IOException;

  /** The tags of a table's rows in a file, if they are known better than the file knows them. */
  default List<String> proven(DataFileName file, String table) {
    return List.of();
  }

  /** A table's tags as a file names them. None if the table may have been dropped since. */
  static List<String> in(SealedFile file, String table) throws IOException {
    TableDelete drop = TableDelete.ofAllRows(table, TimeRange.ALL);
    if (file.deletions().stream().map(Deletion::delete).anyMatch(drop::equals)) {
      return List.of();
    }
    FileContent content = new FileContent(file);
    return content.reading(() -> "the index", () -> new Footer(content, true).tags(table));
  }
}
