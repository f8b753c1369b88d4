package io.iotdbwal.node;

import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Reads files and folders of IoTDB's that need not be there. */
final class NodeFiles {
  private NodeFiles() {}

  /** Null if there is no such file. */
  static @Nullable Properties load(Disk disk, Path file) throws IOException {
    Properties properties = new Properties();
    try {
      properties.load(new ByteArrayInputStream(disk.readAll(file)));
      return properties;
    } catch (NoSuchFileException e) {
      return null;
    } catch (IllegalArgumentException e) {
      throw new SetupException(Text.quote(file) + " is not a properties file", null, e);
    }
  }

  /** Empty if the folder cannot be listed: the connector needs no access to these folders. */
  static List<String> namesIn(Disk disk, Path folder) throws IOException {
    try {
      return disk.list(folder);
    } catch (FileSystemException e) {
      return List.of();
    }
  }
}
