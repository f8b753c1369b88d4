package io.iotdbwal.connect.status;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads and encodes this package's JSON files, each of which has a {@code version}. */
final class StatusFiles {
  static final int VERSION = 1;
  static final String SUFFIX = ".json";

  private static final Logger LOG = LoggerFactory.getLogger(StatusFiles.class);
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private StatusFiles() {}

  /** Null if there is no such file, or if it is damaged. */
  static <T> @Nullable T read(Disk disk, Path file, Class<T> type) throws IOException {
    if (disk.stat(file) == null) {
      return null;
    }
    try {
      JsonNode tree = JSON.readTree(disk.readAll(file));
      int version = tree.path("version").asInt();
      if (version > VERSION) {
        throw new SetupException(
            "%s has format version %s, and this release reads %s"
                .formatted(Text.quote(file), version, VERSION),
            "Use the release that wrote it");
      }
      return JSON.treeToValue(tree, type);
    } catch (JacksonException e) {
      LOG.warn("{} is damaged, and is ignored: {}", Text.quote(file), Text.quote(Text.describe(e)));
      return null;
    }
  }

  static byte[] encode(Object value) throws IOException {
    return JSON.writeValueAsBytes(value);
  }

  /** The names in a folder that have a suffix, without it. The folder need not exist. */
  static List<String> list(Disk disk, Path folder, String suffix) throws IOException {
    try {
      return disk.list(folder).stream()
          .filter(name -> name.endsWith(suffix))
          .map(name -> name.substring(0, name.length() - suffix.length()))
          .toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
