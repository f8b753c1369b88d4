package io.iotdbwal.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The machine's file system. */
final class LocalDisk implements Disk {
  /** The JDK copies through a native buffer of the read's size, which it keeps for the thread. */
  private static final int MAX_READ = 256 * 1024;

  @Override
  public List<String> list(Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        names.add(entry.getFileName().toString());
      }
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return names;
  }

  @Override
  public @Nullable FileStamp stat(Path path) throws IOException {
    BasicFileAttributes file;
    try {
      file = Files.readAttributes(path, BasicFileAttributes.class);
    } catch (NoSuchFileException e) {
      return null;
    }
    return new FileStamp(
        Objects.requireNonNullElse(file.fileKey(), file.creationTime()),
        file.size(),
        file.lastModifiedTime().to(TimeUnit.NANOSECONDS),
        file.isDirectory());
  }

  @Override
  public @Nullable FolderId identify(Path folder) throws IOException {
    try {
      BasicFileAttributes own = Files.readAttributes(folder, BasicFileAttributes.class);
      // The file key includes the device's number, which can change at a reboot.
      long inode = own.fileKey() == null ? 0 : (Long) Files.getAttribute(folder, "unix:ino");
      boolean dated =
          hasCreationTime(own)
              || hasCreationTime(
                  Files.readAttributes(folder.resolve(".."), BasicFileAttributes.class));
      return new FolderId(
          inode, dated ? own.creationTime().to(TimeUnit.NANOSECONDS) : FolderId.UNKNOWN);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  @Override
  public @Nullable Long createdMillis(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    return hasCreationTime(attributes) ? attributes.creationTime().toMillis() : null;
  }

  /** Where there is no creation time, the JDK gives the modification time or zero for it. */
  private static boolean hasCreationTime(BasicFileAttributes file) {
    return file.creationTime().toMillis() > 0
        && !file.creationTime().equals(file.lastModifiedTime());
  }

  @Override
  public OpenFile open(Path file) throws IOException {
    FileChannel channel = FileChannel.open(file, StandardOpenOption.READ);
    return new OpenFile() {
      @Override
      public long size() throws IOException {
        return channel.size();
      }

      @Override
      public int read(long position, byte[] into, int offset, int length) throws IOException {
        return channel.read(ByteBuffer.wrap(into, offset, Math.min(length, MAX_READ)), position);
      }

      @Override
      public void close() throws IOException {
        channel.close();
      }
    };
  }

  @Override
  public byte[] readAll(Path file) throws IOException {
    return Files.readAllBytes(file);
  }

  @Override
  public void writeDurably(Path file, byte[] content) throws IOException {
    Path draft = file.resolveSibling(UUID.randomUUID() + ".tmp");
    try {
      Files.write(draft, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
      rename(draft, file);
    } finally {
      Files.deleteIfExists(draft);
    }
    try (FileChannel folder = FileChannel.open(file.resolveSibling("."))) {
      folder.force(true);
    }
  }

  @Override
  public void create(Path file, byte[] content) throws IOException {
    Files.write(file, content, StandardOpenOption.CREATE_NEW);
  }

  @Override
  public void createFolders(Path folder) throws IOException {
    Files.createDirectories(folder);
  }

  @Override
  public void makePrivate(Path folder) throws IOException {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
  }

  @Override
  public void link(Path link, Path existing) throws IOException {
    Files.createLink(link, existing);
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(Path path) throws IOException {
    Files.deleteIfExists(path);
  }

  @Override
  public Space space(Path path) throws IOException {
    // Files.getFileStore would parse the mount table on every call.
    long total = path.toFile().getTotalSpace();
    if (total == 0) {
      FileStore store = Files.getFileStore(path);
      return new Space(store.getTotalSpace(), store.getUsableSpace());
    }
    return new Space(total, path.toFile().getUsableSpace());
  }

  @Override
  public Watcher watcher(boolean writes) throws IOException {
    return new LocalWatcher(writes);
  }
}
