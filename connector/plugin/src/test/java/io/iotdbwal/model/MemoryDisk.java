package io.iotdbwal.model;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.FileStamp;
import io.iotdbwal.io.FolderId;
import io.iotdbwal.io.OpenFile;
import io.iotdbwal.io.Watcher;
import io.iotdbwal.testing.ManualTime;
import io.iotdbwal.testing.ManualWatchers;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A file system with hard links, whose paths, inode numbers and file times are the same in every
 * run. On a real one they vary, and with them the order of hash maps and of evictions.
 */
public final class MemoryDisk implements Disk {
  public final ManualWatchers watchers;

  private final ManualTime time;
  private final boolean notifies;
  private final Map<Path, Inode> paths = new HashMap<>();
  private long inodes;

  private final class Inode {
    final long number = inodes++;
    final Set<String> children = new TreeSet<>();
    final long createdMillis = time.wallMillis();
    long modifiedMillis = time.wallMillis();

    /** Null for a folder. */
    byte[] content;

    Inode(byte[] content) {
      this.content = content;
    }
  }

  /** Unless it {@code notifies}, its watchers never report anything, as over NFS. */
  public MemoryDisk(ManualTime time, boolean notifies) {
    this.time = time;
    this.notifies = notifies;
    watchers = new ManualWatchers(time, this);
    paths.put(Path.of("/"), new Inode(null));
  }

  /** Gives a file new content in place, which its other names and open handles see too. */
  public void overwrite(Path file, byte[] content) throws IOException {
    Inode inode = find(file);
    inode.content = content;
    inode.modifiedMillis = time.wallMillis();
    if (notifies) {
      watchers.written(file);
    }
  }

  @Override
  public List<String> list(Path folder) throws IOException {
    return List.copyOf(find(folder).children);
  }

  @Override
  public FileStamp stat(Path path) {
    Inode inode = paths.get(path);
    if (inode == null) {
      return null;
    }
    boolean folder = inode.content == null;
    long length = folder ? 0 : inode.content.length;
    return new FileStamp(inode.number, length, inode.modifiedMillis * 1_000_000, folder);
  }

  @Override
  public FolderId identify(Path folder) {
    Inode inode = paths.get(folder);
    return inode == null ? null : new FolderId(inode.number, FolderId.UNKNOWN);
  }

  @Override
  public Long createdMillis(Path file) throws IOException {
    return find(file).createdMillis;
  }

  @Override
  public void makePrivate(Path folder) {}

  @Override
  public OpenFile open(Path file) throws IOException {
    Inode inode = find(file);
    return new OpenFile() {
      @Override
      public long size() {
        return inode.content.length;
      }

      @Override
      public int read(long position, byte[] into, int offset, int length) {
        if (position >= size()) {
          return -1;
        }
        int count = (int) Math.min(length, size() - position);
        System.arraycopy(inode.content, (int) position, into, offset, count);
        return count;
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public byte[] readAll(Path file) throws IOException {
    return find(file).content.clone();
  }

  @Override
  public void writeDurably(Path file, byte[] content) throws IOException {
    attach(file, new Inode(content));
  }

  @Override
  public void create(Path file, byte[] content) throws IOException {
    attachNew(file, new Inode(content));
  }

  @Override
  public void createFolders(Path folder) throws IOException {
    if (!paths.containsKey(folder)) {
      createFolders(folder.getParent());
      attach(folder, new Inode(null));
    }
  }

  @Override
  public void link(Path link, Path existing) throws IOException {
    attachNew(link, find(existing));
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    Inode inode = find(from);
    // As in POSIX, renaming one name of an inode onto another leaves both.
    if (paths.get(to) != inode) {
      find(to.getParent());
      delete(from);
      attach(to, inode);
    }
  }

  @Override
  public void delete(Path path) throws IOException {
    Inode inode = paths.get(path);
    if (inode == null) {
      return;
    }
    if (!inode.children.isEmpty()) {
      throw new DirectoryNotEmptyException(path.toString());
    }
    paths.remove(path);
    namesBeside(path).remove(path.getFileName().toString());
    if (notifies) {
      watchers.deleted(path);
    }
  }

  @Override
  public Space space(Path path) {
    return new Space(1L << 40, 1L << 39);
  }

  @Override
  public Watcher watcher(boolean writes) {
    return watchers.open(writes);
  }

  private Inode find(Path path) throws IOException {
    Inode inode = paths.get(path);
    if (inode == null) {
      throw new NoSuchFileException(path.toString());
    }
    return inode;
  }

  private void attachNew(Path path, Inode inode) throws IOException {
    if (paths.containsKey(path)) {
      throw new FileAlreadyExistsException(path.toString());
    }
    attach(path, inode);
  }

  private void attach(Path path, Inode inode) throws IOException {
    namesBeside(path).add(path.getFileName().toString());
    paths.put(path, inode);
    if (notifies) {
      watchers.created(path);
    }
  }

  /** The names in a path's folder, which the caller is about to change. */
  private Set<String> namesBeside(Path path) throws IOException {
    Inode folder = find(path.getParent());
    folder.modifiedMillis = time.wallMillis();
    return folder.children;
  }
}
