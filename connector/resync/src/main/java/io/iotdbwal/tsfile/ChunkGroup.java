package io.iotdbwal.tsfile;

import io.iotdbwal.change.TimeRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Chunks that share their times: those of aligned series, or one that has its own.
 *
 * @param wanted the part of its times that is selected
 * @param deletedRows the times at which a table's whole rows are deleted
 */
record ChunkGroup(
    SeriesChunk times, TimeRange wanted, DeletedTimes deletedRows, List<Values> values) {
  record Values(SeriesChunk chunk, DeletedTimes deleted) {}

  record ValuePage(Page page, DeletedTimes deleted) {}

  /** Pages that share their times. A page that has its own is in both places. */
  record PageGroup(ChunkGroup chunks, Page times, TimeRange wanted, List<ValuePage> values) {}

  /** Reads all headers, and returns the pages that have wanted times. */
  List<PageGroup> pages() throws IOException {
    List<Page> timePages = times.pages();
    List<List<Page>> columns = new ArrayList<>(values.size());
    for (Values column : values) {
      List<Page> pages = times.holdsTimesAlone() ? column.chunk().pages() : timePages;
      columns.add(column.chunk().reading(() -> matching(pages, timePages)));
    }
    return times.reading(() -> group(timePages, columns));
  }

  private static List<Page> matching(List<Page> pages, List<Page> timePages) throws IOException {
    if (pages.size() > timePages.size() || pages.get(0).chunk().holdsTimesAlone()) {
      throw FileContent.damage("its pages do not match those of its times");
    }
    return pages;
  }

  private List<PageGroup> group(List<Page> timePages, List<List<Page>> columns) throws IOException {
    List<PageGroup> groups = new ArrayList<>();
    for (int i = 0; i < timePages.size(); i++) {
      Page page = timePages.get(i);
      if (page.count() == 0
          || page.first() > page.last()
          || (i > 0 && page.first() <= timePages.get(i - 1).last())) {
        throw FileContent.damage("the times of its pages do not rise");
      }
      TimeRange part = wanted.within(page.first(), page.last());
      if (part == null) {
        continue;
      }
      List<ValuePage> filled = new ArrayList<>(columns.size());
      for (int column = 0; column < columns.size(); column++) {
        List<Page> pages = columns.get(column);
        if (i < pages.size() && pages.get(i).count() > 0) {
          filled.add(new ValuePage(pages.get(i), values.get(column).deleted()));
        }
      }
      groups.add(new PageGroup(this, page, part, filled));
    }
    return groups;
  }
}
