package io.iotdbwal.tsfile;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Opens pages. Series that are not aligned often have the same times, and then share them. */
final class PageReader {
  private final TagNames tagNames;
  private ByteBuffer lastEncoded = ByteBuffer.allocate(0);
  private long[] lastTimes = {};

  PageReader(TagNames tagNames) {
    this.tagNames = tagNames;
  }

  Run open(ChunkGroup.PageGroup pages, int source) throws IOException {
    Page page = pages.times();
    SeriesChunk chunk = page.chunk();
    ByteBuffer content = chunk.reading(page::content);
    long[] times = chunk.reading(() -> times(page, page.takeTimes(content)));
    List<PageValues> columns = new ArrayList<>(pages.values().size());
    long bytes = (long) Long.BYTES * times.length;
    for (ChunkGroup.ValuePage values : pages.values()) {
      Page own = values.page();
      columns.add(
          own.chunk()
              .reading(
                  () ->
                      chunk.holdsTimesAlone()
                          ? PageValues.aligned(values, times)
                          : PageValues.unaligned(values, times, content)));
      bytes += own.size();
    }
    List<String> tags = chunk.device().tags(tagNames);
    Run.Origin origin = new Run.Origin(source, chunk.offset(), tags, bytes);
    return new Run(
        origin, times, times.length, pages.wanted(), pages.chunks().deletedRows(), columns);
  }

  private long[] times(Page page, ByteBuffer encoded) throws IOException {
    if (!page.hasTimes(lastTimes) || !encoded.equals(lastEncoded)) {
      lastTimes = page.decodeTimes(encoded.duplicate());
      lastEncoded = encoded;
    }
    return lastTimes;
  }
}
