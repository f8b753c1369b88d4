package io.iotdbwal.slot;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigInteger;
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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The slot's own records, which are properties files, and folders that may not be there. */
final class SlotMetadata {
  static final String DRAFT_SUFFIX = ".tmp";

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
    return value.matches("-?\\d{1,19}") && new BigInteger(value).bitLength() < Long.SIZE
        ? Long.valueOf(value)
        : null;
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
    return file.resolveSibling(UUID.randomUUID() + DRAFT_SUFFIX);
  }

  /** Each attempt has another draft, which would make one failure look like many. */
  static String withoutDraftNames(String message) {
    return message.replaceAll("[0-9a-f-]{36}(?=" + Pattern.quote(DRAFT_SUFFIX) + ")", "*");
  }

  /**
   * The name of a marker: an empty file that says everything in its name. So it cannot be torn, one
   * rename changes it, and it takes no block of a full disk.
   */
  static String marker(String kind, long... numbers) {
    return LongStream.of(numbers)
        .mapToObj(Long::toString)
        .collect(Collectors.joining("_", kind + "_", ""));
  }

  /** The numbers of the markers of one kind among some names. */
  static List<long[]> markers(List<String> names, String kind, int numbers) {
    Pattern form = Pattern.compile(kind + "(_-?\\d{1,19}){" + numbers + "}");
    return names.stream()
        .filter(name -> name.startsWith(kind) && form.matcher(name).matches())
        .map(
            name ->
                Stream.of(name.split("_", -1))
                    .skip(1)
                    .mapToLong(number -> new BigInteger(number).longValue())
                    .toArray())
        .toList();
  }

  static void createMarker(Disk disk, Path marker) throws IOException {
    try {
      disk.create(marker, new byte[0]);
    } catch (FileAlreadyExistsException e) {
      return; // Another process was first.
    }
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
