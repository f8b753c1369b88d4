package io.iotdbwal.tsfile;

import io.iotdbwal.change.DeviceId;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.tsfile.common.conf.TSFileConfig;
import org.apache.tsfile.compatibility.CompatibilityUtils;
import org.apache.tsfile.compatibility.DeserializeConfig;
import org.apache.tsfile.enums.ColumnCategory;
import org.apache.tsfile.file.MetaMarker;
import org.apache.tsfile.file.metadata.IDeviceID;
import org.apache.tsfile.file.metadata.MetadataIndexNode;
import org.apache.tsfile.file.metadata.PlainDeviceID;
import org.apache.tsfile.file.metadata.TableSchema;
import org.apache.tsfile.file.metadata.TsFileMetadata;
import org.jspecify.annotations.Nullable;

/** The end of a sealed file: where its index starts, and which tags its tables have. */
final class Footer {
  private static final ByteBuffer MAGIC =
      StandardCharsets.US_ASCII.encode(TSFileConfig.MAGIC_STRING);
  private static final int HEAD_BYTES = MAGIC.remaining() + Byte.BYTES;
  private static final int TAIL_BYTES = Integer.BYTES + MAGIC.remaining();

  private final boolean table;
  private final boolean v3;
  private final long dataEnd;
  private final Map<String, List<String>> tags = new HashMap<>();

  /**
   * The start and end of each root node. The nodes are not kept, since a tree can have one for
   * every device.
   */
  private final long[] roots;

  Footer(FileContent file, boolean table) throws IOException {
    this.table = table;
    v3 = version(file) == TSFileConfig.VERSION_NUMBER_V3;
    if (v3 && table) {
      throw new IOException("it has format version 3, which cannot hold tables");
    }
    long end = file.size() - TAIL_BYTES;
    long start = end - file.read(end, end + Integer.BYTES).getInt();
    LongStream.Builder bounds = LongStream.builder();
    DeserializeConfig noting = config();
    noting.deviceMetadataIndexNodeBufferDeserializer =
        (buffer, config) -> {
          bounds.add(start + buffer.position());
          MetadataIndexNode root = MetadataIndexNode.deserializeFrom(buffer, true, config);
          bounds.add(start + buffer.position());
          return root;
        };
    ByteBuffer bytes = file.read(start, end);
    TsFileMetadata metadata =
        v3
            ? CompatibilityUtils.deserializeTsFileMetadataFromV3(bytes, noting)
            : TsFileMetadata.deserializeFrom(bytes, noting, table);
    if (metadata.getEncryptLevel() != 0) {
      throw new IOException("it is encrypted");
    }
    roots = bounds.build().toArray();
    dataEnd = metadata.getMetaOffset();
    if (dataEnd >= start || file.read(dataEnd, dataEnd + 1).get() != MetaMarker.SEPARATOR) {
      throw FileContent.damage("its index does not start where its footer says");
    }
    if (table) {
      metadata.getTableSchemaMap().forEach((name, schema) -> tags.put(name, tagsOf(schema)));
    }
  }

  private static byte version(FileContent file) throws IOException {
    long size = file.size();
    if (size < HEAD_BYTES + TAIL_BYTES) {
      throw new IOException("it is truncated to " + size + " bytes");
    } else if (!file.read(0, MAGIC.remaining()).equals(MAGIC)) {
      throw new IOException("it does not start as a TsFile does");
    }
    byte version = file.read(MAGIC.remaining(), HEAD_BYTES).get();
    if (version != TSFileConfig.VERSION_NUMBER_V3 && version != TSFileConfig.VERSION_NUMBER) {
      throw new IOException("it has the unknown format version " + version);
    } else if (!file.read(size - MAGIC.remaining(), size).equals(MAGIC)) {
      throw new IOException("it is truncated, or was never sealed");
    }
    return version;
  }

  private static List<String> tagsOf(TableSchema schema) {
    return IntStream.range(0, schema.getColumnTypes().size())
        .filter(column -> schema.getColumnTypes().get(column) == ColumnCategory.TAG)
        .mapToObj(column -> schema.getColumnSchemas().get(column).getMeasurementName())
        .filter(name -> !name.isEmpty())
        .toList();
  }

  /** How the library is to read this file's index nodes. */
  DeserializeConfig config() {
    DeserializeConfig config = new DeserializeConfig();
    if (v3) {
      // Its own reading of V3 sends each name through its path parser.
      config.deviceIDBufferDeserializer = (buffer, unused) -> PlainDeviceID.deserialize(buffer);
    }
    return config;
  }

  /** Whether the index has its devices in the order of {@link DeviceKey}. */
  boolean isSorted() {
    return !v3;
  }

  /** The byte after the last chunk. */
  long dataEnd() {
    return dataEnd;
  }

  int roots() {
    return roots.length / 2;
  }

  Span root(int index) {
    return new Span(roots[2 * index], roots[2 * index + 1]);
  }

  /** The device that an entry of the index names. */
  DeviceKey device(IDeviceID stored) throws IOException {
    if (!table) {
      String path = stored.toString();
      if (!path.startsWith("root.")) {
        throw new IOException("it has " + Text.quote(path) + ", which is no device of a tree");
      }
      return DeviceKey.of(DeviceId.ofPath(path));
    }
    if (!tags.containsKey(stored.getTableName())) {
      throw FileContent.damage("no table's schema in it fits the device " + Text.quote(stored));
    }
    List<@Nullable String> values = new ArrayList<>();
    for (int tag = 1; tag < stored.segmentNum(); tag++) {
      values.add((String) stored.segment(tag));
    }
    return new DeviceKey(new DeviceId(true, stored.getTableName(), values), stored);
  }

  /** The names of a table's tags, in order. None for a tree's device. */
  List<String> tags(String target) {
    return tags.getOrDefault(target, List.of());
  }
}
