package io.iotdbwal.replay;

import io.iotdbwal.node.DataNode;
import io.iotdbwal.node.WalFileName;
import java.nio.file.Path;

/**
 * One file of a region.
 *
 * @param path where to read it
 * @param origin where IoTDB has it, or had it
 */
public record WalFile(WalFileName name, Path path, Path origin) {
  /** A file that is read in IoTDB's folder. */
  public static WalFile inPlace(DataNode.Folder folder, WalFileName name) {
    Path path = folder.path().resolve(name.toString());
    return new WalFile(name, path, path);
  }

  boolean isInPlace() {
    return path.equals(origin);
  }
}
