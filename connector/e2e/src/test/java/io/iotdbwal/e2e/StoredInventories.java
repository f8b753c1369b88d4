package io.iotdbwal.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.nio.file.Files;
import java.nio.file.Path;

/** Looks into a slot, since nothing else shows how far its inventories have come. */
final class StoredInventories {
  private StoredInventories() {}

  /** Whether a complete inventory of a connector's slot has this TsFile, with all its deletes. */
  static boolean have(Path slot, Path tsFile) {
    // The path ends in kind, database, region, partition and name.
    int names = tsFile.getNameCount();
    String region = tsFile.getName(names - 4) + "-" + tsFile.getName(names - 3);
    Path file = slot.resolve("resync").resolve(region).resolve("inventory.json");
    if (!Files.exists(file)) {
      return false;
    }
    JsonNode stored = JsonText.parse(SandboxFiles.read(file));
    String key = tsFile.getName(names - 5) + "/" + tsFile.subpath(names - 2, names);
    long bytes = stored.at("/inventory/files").path(key).at("/deletions/bytes").asLong(-1);
    return stored.hasNonNull("position") && bytes == Path.of(tsFile + ".mods2").toFile().length();
  }
}
