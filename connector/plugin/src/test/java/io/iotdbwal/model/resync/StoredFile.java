package io.iotdbwal.model.resync;

import io.iotdbwal.change.Delete;
import io.iotdbwal.tsfile.DataFileName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One TsFile of the model, or the memtable that will become it. */
final class StoredFile {
  final DataFileName name;
  final Path path;
  final List<Delete> deletions = new ArrayList<>();
  Rows rows = new Rows();

  /** What a crash leaves of a memtable. */
  final Rows logged = new Rows();

  /** 0 once it takes no more writes. */
  long memtable;

  boolean sealed;
  int node = Formats.NODE;
  long searchIndex;
  long mark;

  private final ServerFiles files;

  StoredFile(ServerFiles files, DataFileName name, Path path) {
    this.files = files;
    this.name = name;
    this.path = path;
  }

  Rows visibleRows() {
    Rows visible = new Rows().putAll(rows);
    deletions.forEach(visible::delete);
    return visible;
  }

  Path beside(String suffix) {
    return path.resolveSibling(path.getFileName() + suffix);
  }

  void writeRows(Path to) {
    try {
      files.write(to, Formats.tsFile(rows));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void writeResource() {
    files.write(beside(".resource"), Formats.resource(rows, node, searchIndex, mark));
  }

  void writeDeletions() {
    if (!deletions.isEmpty()) {
      files.write(beside(".mods2"), Formats.deletions(deletions));
    }
  }

  /** The steps that delete it. */
  List<Runnable> removal() {
    return Stream.of("", ".resource", ".mods2")
        .<Runnable>map(end -> () -> files.delete(beside(end)))
        .toList();
  }
}
