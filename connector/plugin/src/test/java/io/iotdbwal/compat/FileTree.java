package io.iotdbwal.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Describes a folder as JSON and restores it, with the hard links and modification times that Git
 * would lose. A file is the first bytes of a corpus file, a link to an earlier file, or text.
 */
final class FileTree {
  static final Path CONNECTOR = Path.of(System.getProperty("iotdbwal.root"), "connector");
  static final Path CORPUS = CONNECTOR.resolve("corpus");

  private FileTree() {}

  /** {@code sources} are the corpus files that were copied into the folder, whole or in part. */
  static List<JsonNode> describe(Path root, Collection<Path> sources) throws IOException {
    List<JsonNode> files = new ArrayList<>();
    Map<Object, String> inodes = new HashMap<>();
    for (Path path : walk(root)) {
      String name = root.relativize(path).toString();
      ObjectNode file = Json.object().put("path", name);
      BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
      if (attributes.isDirectory()) {
        if (walk(path).size() == 1) {
          files.add(file.put("folder", true));
        }
      } else if (inodes.putIfAbsent(attributes.fileKey(), name) != null) {
        files.add(file.put("link", inodes.get(attributes.fileKey())));
      } else {
        file.put("modified", attributes.lastModifiedTime().toInstant().toString());
        files.add(withContent(file, path, sources));
      }
    }
    return files;
  }

  static void restore(List<JsonNode> files, Path root) throws IOException {
    for (JsonNode file : files) {
      Path path = root.resolve(file.get("path").asText());
      Files.createDirectories(path.getParent());
      if (file.has("folder")) {
        Files.createDirectory(path);
      } else if (file.has("link")) {
        Files.createLink(path, root.resolve(file.get("link").asText()));
      } else {
        Files.write(path, content(file));
        Files.setLastModifiedTime(
            path, FileTime.from(Instant.parse(file.get("modified").asText())));
      }
    }
  }

  /** The paths of those described files that are gone, or that are text and now read otherwise. */
  static JsonNode changed(List<JsonNode> files, Path root) throws IOException {
    ArrayNode changed = Json.array();
    for (JsonNode file : files) {
      if (!isUnchanged(file, root.resolve(file.get("path").asText()))) {
        changed.add(file.get("path"));
      }
    }
    return changed;
  }

  /** The folder and all that is in it, sorted. */
  static List<Path> walk(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      return paths.sorted().toList();
    }
  }

  private static boolean isUnchanged(JsonNode file, Path path) throws IOException {
    try {
      return file.has("text")
          ? Arrays.equals(Files.readAllBytes(path), content(file))
          : Files.exists(path);
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  private static JsonNode withContent(ObjectNode file, Path path, Collection<Path> sources)
      throws IOException {
    long size = Files.size(path);
    for (Path source : sources) {
      long mismatch = Files.mismatch(path, source);
      if (size > 0 && (mismatch == -1 || mismatch == size)) {
        return file.put("corpus", CORPUS.relativize(source).toString()).put("bytes", size);
      }
    }
    return file.put("text", Files.readString(path));
  }

  private static byte[] content(JsonNode file) throws IOException {
    if (file.has("text")) {
      return file.get("text").asText().getBytes(UTF_8);
    }
    byte[] whole = Files.readAllBytes(CORPUS.resolve(file.get("corpus").asText()));
    return Arrays.copyOf(whole, file.get("bytes").asInt());
  }
}
