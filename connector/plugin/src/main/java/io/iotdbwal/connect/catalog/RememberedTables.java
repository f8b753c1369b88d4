package io.iotdbwal.connect.catalog;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.iotdbwal.catalog.Table;
import io.iotdbwal.io.Disk;
import io.iotdbwal.io.Text;
import io.iotdbwal.slot.Slot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tables of the last poll, kept in the slot. A restarted task sends its backlog before its own
 * first poll, and with these its records keep their schemas. Losing them loses no data.
 */
public final class RememberedTables {
  private static final Logger LOG = LoggerFactory.getLogger(RememberedTables.class);
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Disk disk;
  private final Path folder;
  private final Path file;
  private @Nullable List<Table> stored;
  private boolean warned;

  public RememberedTables(Disk disk, Slot slot) {
    this.disk = disk;
    this.folder = slot.catalogFolder();
    this.file = folder.resolve("tables.json");
  }

  /** Empty if none are kept, or if they cannot be read. */
  public List<Table> read() {
    try {
      if (disk.stat(file) != null) {
        Table[] tables = JSON.readValue(disk.readAll(file), Table[].class);
        if (tables == null || !Stream.of(tables).allMatch(RememberedTables::isWhole)) {
          throw new IOException("A table lacks a field");
        }
        return List.of(tables);
      }
    } catch (IOException e) {
      warn(e);
    }
    return List.of();
  }

  /** Writes only if they have changed. */
  public void keep(List<Table> tables) {
    try {
      if (!tables.equals(stored)) {
        disk.createFolders(folder);
        disk.makePrivate(folder);
        disk.writeDurably(file, JSON.writeValueAsBytes(tables));
        stored = tables;
        warned = false;
      }
    } catch (IOException e) {
      warn(e);
    }
  }

  private static boolean isWhole(Table table) {
    return table != null
        && table.columns() != null
        && table.columns().stream()
            .allMatch(column -> column != null && column.name() != null && column.type() != null);
  }

  private void warn(IOException failure) {
    if (!warned) {
      LOG.warn(
          "Cannot use {}: {}. Between a start and its first poll, a table can have several schemas",
          Text.quote(file),
          Text.quote(Text.describe(failure)));
    }
    warned = true;
  }
}
