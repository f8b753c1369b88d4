package io.iotdbwal.io;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every file access of the core. Tests wrap {@link #LOCAL} to inject faults. */
public interface Disk {
  Disk LOCAL = new LocalDisk();

  /** The names in a folder, in no order. */
  List<String> list(Path folder) throws IOException;

  /** What a path names now, or null if it names nothing. */
  @Nullable FileStamp stat(Path path) throws IOException;

  /** Null if there is no such folder. */
  @Nullable FolderId identify(Path folder) throws IOException;

  /** When a file was created, in milliseconds since 1970. Null if that cannot be told. */
  @Nullable Long createdMillis(Path file) throws IOException;

  OpenFile open(Path file) throws IOException;

  byte[] readAll(Path file) throws IOException;

  /** Writes a small file so that a crash leaves all of it or none. */
  void writeDurably(Path file, byte[] content) throws IOException;

  /** Writes a new file without waiting for the disk. */
  void create(Path file, byte[] content) throws IOException;

  void createFolders(Path folder) throws IOException;

  /** Closes a folder to everyone but its owner. */
  void makePrivate(Path folder) throws IOException;

  /** Makes a hard link. Fails if the link's name is taken. */
  void link(Path link, Path existing) throws IOException;

  /** Renames atomically, replacing the target. */
  void rename(Path from, Path to) throws IOException;

  /** Deletes a file or an empty folder, if it is there. */
  void delete(Path path) throws IOException;

  /** The size of the file system that holds a path. */
  Space space(Path path) throws IOException;

  /** A watcher for changes in folders, for growing files too if {@code writes} is set. */
  Watcher watcher(boolean writes) throws IOException;

  /** Bytes of a file system. */
  record Space(long total, long usable) {}
}
