package io.iotdbwal.model;

/**
 * A row or a delete that the server logged.
 *
 * @param id the row's time and value, or both ends of the delete's range. Rises with each change
 * @param searchIndex -1 if the change came from another replica
 */
record LoggedChange(
    long id, Kind kind, LogFile file, Place place, long searchIndex, long loggedAt) {
  enum Kind {
    ROW,
    DELETE,
    /** The same delete for a further memtable. It need not be published. */
    DELETE_AGAIN
  }

  Generation generation() {
    return file.generation;
  }

  /** Whether IoTDB's crash repair dropped this change. */
  boolean isCut() {
    return place.entry() >= file.entries();
  }

  @Override
  public String toString() {
    return "change " + id + " at " + place + " of " + generation();
  }
}
