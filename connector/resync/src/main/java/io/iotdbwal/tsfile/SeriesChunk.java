package io.iotdbwal.tsfile;

import io.iotdbwal.change.DataType;
import io.iotdbwal.io.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.tsfile.encoding.decoder.Decoder;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.file.MetaMarker;
import org.apache.tsfile.file.header.ChunkHeader;
import org.apache.tsfile.file.header.PageHeader;
import org.apache.tsfile.file.metadata.IChunkMetadata;
import org.apache.tsfile.file.metadata.enums.TSEncoding;
import org.apache.tsfile.file.metadata.statistics.Statistics;

/** A chunk as the index lists it: one series' values, or the times of aligned series. */
record SeriesChunk(
    FileDevice device,
    String name,
    TSDataType type,
    long offset,
    long count,
    long first,
    long last) {
  /** The higher bits of a chunk's marker tell aligned times and values apart. */
  private static final int MARKER_BITS = 0x3F;

  static SeriesChunk of(FileDevice device, IChunkMetadata listed) throws IOException {
    SeriesChunk chunk =
        new SeriesChunk(
            device,
            listed.getMeasurementUid(),
            listed.getDataType(),
            listed.getOffsetOfChunkHeader(),
            listed.getStatistics().getCount(),
            listed.getStartTime(),
            listed.getEndTime());
    if (chunk.count < 0 || chunk.isEmpty() != (chunk.first > chunk.last)) {
      throw FileContent.damage("the times of " + chunk.describe() + " do not fit its count");
    }
    return chunk;
  }

  boolean isEmpty() {
    return count == 0;
  }

  boolean holdsTimesAlone() {
    return type == TSDataType.VECTOR;
  }

  /** The type of its values. */
  DataType dataType() {
    return DataType.valueOf(type.name());
  }

  <T> T reading(FileContent.Task<T> task) throws IOException {
    return device.file().reading(this::describe, task);
  }

  private String describe() {
    return holdsTimesAlone()
        ? "the times of " + Text.quote(device.key())
        : "the series " + Text.quote(device.key() + "." + name);
  }

  /** Reads the headers of the chunk and of its pages, and checks them against the index. */
  List<Page> pages() throws IOException {
    return reading(this::readPages);
  }

  private List<Page> readPages() throws IOException {
    FileContent.Section rest = device.file().section(offset, device.footer().dataEnd());
    ChunkHeader header = header(rest);
    boolean paged = (header.getChunkType() & MARKER_BITS) == MetaMarker.CHUNK_HEADER;
    FileContent.Section in =
        device.file().section(rest.pass(header.getDataSize()), rest.position());
    List<Page> pages = new ArrayList<>();
    long total = 0;
    while (in.remaining() > 0) {
      PageHeader page = PageHeader.deserializeFrom(in, type, paged);
      Span body = new Span(in.pass(page.getCompressedSize()), in.position());
      int size = page.getUncompressedSize();
      Statistics<?> own = page.getStatistics();
      Page next =
          own == null
              ? new Page(this, header, body, size, size == 0 ? 0 : count, first, last)
              : new Page(
                  this, header, body, size, own.getCount(), own.getStartTime(), own.getEndTime());
      if (next.count() < 0 || next.first() < first || next.last() > last) {
        throw FileContent.damage("a page lies outside its chunk's times");
      }
      total += next.count();
      pages.add(next);
    }
    if (total != count) {
      throw FileContent.damage(
          "its pages have %d values, and its index says %d".formatted(total, count));
    }
    return pages;
  }

  private ChunkHeader header(FileContent.Section in) throws IOException {
    int marker = in.read();
    int kind = marker & MARKER_BITS;
    if (kind != MetaMarker.CHUNK_HEADER && kind != MetaMarker.ONLY_ONE_PAGE_CHUNK_HEADER) {
      throw FileContent.damage("no chunk starts at byte " + offset);
    }
    ChunkHeader header = ChunkHeader.deserializeFrom(in, (byte) marker);
    if (!name.equals(header.getMeasurementID()) || header.getDataType() != type) {
      throw FileContent.damage("the chunk at byte " + offset + " is not the one in the index");
    }
    TSEncoding encoding = header.getEncodingType();
    if (encoding == TSEncoding.RLBE && (type == TSDataType.FLOAT || type == TSDataType.DOUBLE)) {
      throw new IOException(
          "it is a %s in the encoding RLBE, whose forms differ by release and cannot be told apart"
              .formatted(type));
    }
    // Fails for an encoding that the type does not have.
    Decoder.getDecoderByType(encoding, type);
    return header;
  }
}
