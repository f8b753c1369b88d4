package io.iotdbwal.model.resync;

import io.iotdbwal.model.MemoryDisk;
import io.iotdbwal.testing.ManualTime;
import io.iotdbwal.testing.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** The server's writes. Each takes a millisecond, so that file times show their order. */
record ServerFiles(MemoryDisk disk, ManualTime time, Runnable afterEachChange) {

  private interface Write {
    void run() throws IOException;
  }

  void write(Path file, byte[] content) {
    change(
        () -> {
          disk.createFolders(file.getParent());
          if (disk.stat(file) == null) {
            disk.create(file, content);
          } else {
            disk.overwrite(file, content);
          }
        });
  }

  void append(Path file, byte[] more) {
    change(() -> disk.overwrite(file, new Wire().raw(disk.readAll(file), more).bytes()));
  }

  void createFolders(Path folder) {
    change(() -> disk.createFolders(folder));
  }

  void rename(Path from, Path to) {
    change(() -> disk.rename(from, to));
  }

  /** Does nothing if there is no such file. */
  void link(Path link, Path existing) {
    if (disk.stat(existing) != null) {
      createFolders(link.getParent());
      change(() -> disk.link(link, existing));
    }
  }

  void delete(Path path) {
    change(() -> disk.delete(path));
  }

  byte[] read(Path file) {
    try {
      return disk.readAll(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void change(Write write) {
    time.advance(1);
    try {
      write.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    afterEachChange.run();
  }
}
