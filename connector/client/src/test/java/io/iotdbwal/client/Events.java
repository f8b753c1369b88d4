package io.iotdbwal.client;

/** Gap events and notifications as JsonConverter prints them. */
final class Events {
  private Events() {}

  static String repairOf(String gapId) {
    return """
        {"id": "r1", "type": "COMPLETED", "connector": "plant", "cluster": "88d4", "node": 1,
         "region": "root.温度-1", "database": "root.温度", "reason": "repair",
         "causes": ["gap", "crash"], "from": -5, "to": null, "rows": 42, "clear": "whole_range",
         "repaired_gaps": ["%s"], "partly_repaired_gaps": [], "message": null,
         "sent_at": 1767225600000}
        """
        .formatted(gapId);
  }

  static String json(String id) {
    return """
        {"id": "%s", "severity": "critical", "connector": "plant", "cluster": "88d4", "node": 1,
         "region": "root.温度-1", "database": "root.温度", "detected_at": 1767225600000,
         "skipped_files": 2, "known_entries": 3, "entries_unknown": true, "search_index_gap": 12,
         "totals": {"file_gap": 4, "file_gap_entries": 5, "wal_gap": 13},
         "files": [{"cause": "truncated", "path": "/wal/_3-40-1.wal", "version": 3,
                    "search_index_after": 40, "search_index_through": 57, "from_entry": 9,
                    "to_entry": 11, "entries": 2, "error": "EOFException"},
                   {"cause": "missing", "path": null}]}
        """
        .formatted(id);
  }
}
