package io.iotdbwal.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import io.iotdbwal.testing.servers.JsonText;
import io.iotdbwal.testing.servers.SandboxFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;

/**
 * Lists what a table in a Hadoop catalog has committed. The table must only ever be appended to.
 */
final class IcebergSnapshot {
  private IcebergSnapshot() {}

  /** The data files of the current snapshot; none before the first commit. */
  static List<String> dataFiles(Path table) throws IOException {
    int version = 0;
    while (Files.exists(metadata(table, version + 1))) {
      version++;
    }
    List<String> files = new ArrayList<>();
    if (version == 0) {
      return files;
    }
    JsonNode metadata = JsonText.parse(SandboxFiles.read(metadata(table, version)));
    for (JsonNode snapshot : metadata.path("snapshots")) {
      if (snapshot.path("snapshot-id").equals(metadata.path("current-snapshot-id"))) {
        for (GenericRecord manifest : read(snapshot.required("manifest-list").asText())) {
          for (GenericRecord entry : read(manifest.get("manifest_path").toString())) {
            files.add(((GenericRecord) entry.get("data_file")).get("file_path").toString());
          }
        }
      }
    }
    return files;
  }

  private static Path metadata(Path table, int version) {
    return table.resolve("metadata/v" + version + ".metadata.json");
  }

  private static List<GenericRecord> read(String file) throws IOException {
    List<GenericRecord> records = new ArrayList<>();
    try (var reader =
        new DataFileReader<GenericRecord>(new File(file), new GenericDatumReader<>())) {
      reader.forEach(records::add);
    }
    return records;
  }
}
