package io.iotdbwal.testing.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** File operations that report a failure as {@link SandboxException}. */
public final class SandboxFiles {
  private SandboxFiles() {}

  /** The entries of a folder in order of name; none if it does not exist. */
  public static List<Path> list(Path dir) {
    try (Stream<Path> entries = Files.list(dir)) {
      return entries.sorted().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw new SandboxException("Cannot list " + dir, e);
    }
  }

  /** The number of names that a file has; 0 if this one is gone. */
  public static int links(Path file) {
    try {
      return (int) Files.getAttribute(file, "unix:nlink");
    } catch (NoSuchFileException e) {
      return 0;
    } catch (IOException e) {
      throw new SandboxException("Cannot count the links of " + file, e);
    }
  }

  /** Reads text leniently, since a killed process can leave half a character in its log. */
  public static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new SandboxException("Cannot read " + file, e);
    }
  }

  static Map<String, String> readProperties(Path file) {
    Properties properties = new Properties();
    try (Reader in = Files.newBufferedReader(file)) {
      properties.load(in);
    } catch (IOException e) {
      throw new SandboxException("Cannot read " + file, e);
    }
    Map<String, String> values = new HashMap<>();
    properties.stringPropertyNames().forEach(key -> values.put(key, properties.getProperty(key)));
    return values;
  }

  public static Path writeProperties(Path file, Map<String, String> values) {
    Properties properties = new Properties();
    properties.putAll(values);
    createParent(file);
    try (OutputStream out = Files.newOutputStream(file)) {
      properties.store(out, null);
      return file;
    } catch (IOException e) {
      throw new SandboxException("Cannot write " + file, e);
    }
  }

  public static void deleteTree(Path dir) {
    if (!Files.exists(dir)) {
      return;
    }
    try (Stream<Path> tree = Files.walk(dir)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new SandboxException("Cannot delete " + dir, e);
    }
  }

  static Path createDirectories(Path dir) {
    try {
      return Files.createDirectories(dir);
    } catch (IOException e) {
      throw new SandboxException("Cannot create " + dir, e);
    }
  }

  static Path copyResource(String name, Path file) {
    createParent(file);
    try (InputStream in =
        Objects.requireNonNull(SandboxFiles.class.getResourceAsStream(name), name)) {
      Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
      return file;
    } catch (IOException e) {
      throw new SandboxException("Cannot write " + file, e);
    }
  }

  static void unzip(Path zip, Path dir) {
    try (ZipInputStream in = new ZipInputStream(Files.newInputStream(zip))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        Path file = dir.resolve(entry.getName()).normalize();
        if (!file.startsWith(dir)) {
          throw new IOException("entry " + entry.getName() + " leaves the folder");
        }
        if (!entry.isDirectory()) {
          createParent(file);
          Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        }
      }
    } catch (IOException e) {
      throw new SandboxException("Cannot unpack " + zip, e);
    }
  }

  private static void createParent(Path file) {
    createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
  }
}
