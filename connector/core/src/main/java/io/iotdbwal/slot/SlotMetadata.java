package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The slot's own records, which are properties files, and folders that may not be there. */
final class SlotMetadata {
  private SlotMetadata() {}

  /** Null if there is no such file. */
  static @Nullable Properties read(Disk disk, Path file) throws IOException {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(new String(disk.readAll(file), StandardCharsets.UTF_8)));
      return properties;
    } catch (NoSuchFileException e) {
      return null;
    } catch (IllegalArgumentException e) {
      throw new IOException(Text.quote(file) + " is damaged", e);
    }
  }

  static @Nullable Long number(Properties properties, String key) {
    String value = properties.getProperty(key, "");
    return value.matches("-?\\d{1,18}") ? Long.valueOf(value) : null;
  }

  static void write(Disk disk, Path file, Map<String, ?> values) throws IOException {
    disk.writeDurably(file, encode(values));
  }

  /** How a file's bytes get to the disk. */
  interface Writer {
    void write(Path file, byte[] content) throws IOException;
  }

  private static byte[] encode(Map<String, ?> values) throws IOException {
    Properties properties = new Properties();
    values.forEach((key, value) -> properties.setProperty(key, value.toString()));
    StringWriter text = new StringWriter();
    properties.store(text, null);
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  /** Writes unless the file exists. Of several writers at once, exactly one wins. */
  static void writeOnce(Disk disk, Writer writer, Path file, Map<String, ?> values)
      throws IOException {
    if (disk.stat(file) != null) {
      return;
    }
    Path draft = draftBeside(file);
    try {
      writer.write(draft, encode(values));
      disk.link(file, draft);
    } catch (FileAlreadyExistsException e) {
      return; // Another writer won.
    } finally {
      disk.delete(draft);
    }
  }

  static Path draftBeside(Path file) {
    return file.resolveSibling(UUID.randomUUID() + ".tmp");
  }

  static List<String> list(Disk disk, Path folder) throws IOException {
    try {
      return disk.list(folder);
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  /** The names in a folder that are numbers, in rising order. */
  static SortedSet<Long> numbered(Disk disk, Path folder) throws IOException {
    return list(disk, folder).stream()
        .filter(name -> name.length() < 19 && name.chars().allMatch(c -> c >= '0' && c <= '9'))
        .map(Long::valueOf)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  static void deleteIfEmpty(Disk disk, Path folder) throws IOException {
    try {
      disk.delete(folder);
    } catch (DirectoryNotEmptyException e) {
      return; // It is in use again.
    }
  }
}
