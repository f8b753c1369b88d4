package io.iotdbwal.sink;

import static io.iotdbwal.sink.Records.delete;
import static io.iotdbwal.sink.Records.map;
import static io.iotdbwal.sink.Records.row;
import static io.iotdbwal.sink.Records.treeRow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large batches of new rows take COPY, and give what upserts give. */
@Tag("postgres")
class CopyTest extends OnDatabase {
  private static final Map<String, List<?>> VALUES =
      Map.of(
          "BOOLEAN", List.of(true, false),
          "INT32", List.of(Integer.MIN_VALUE, 0, 7),
          "INT64", List.of(Long.MIN_VALUE, Long.MAX_VALUE),
          "FLOAT", List.of(7.038531e-26f, -0.0f, "NaN", "-Infinity"),
          "DOUBLE", List.of(Double.MIN_VALUE, -0.0, "NaN", "Infinity", 0.1),
          "TEXT", List.of("", "\\N", "\\.\n\t'温度😀", "a\0b", "long".repeat(17_000)),
          "BLOB", List.of(new byte[0], new byte[] {0, -1, 92}),
          "DATE", List.of(-354_285, 0, 10_956, 10_957, 2_932_896));
  private static final List<String> TYPES = VALUES.keySet().stream().sorted().toList();
  private static final List<Map<String, String>> TAGS =
      List.of(Map.of(), Map.of("first", ""), Map.of("first", "温\0", "id", "\\N"));

  @BeforeEach
  void readBytes() {
    rig.converter = value -> value;
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void aSeededHistoryGivesTheSameTablesAsInBatchesTooSmallForCopy(long seed) {
    rig.execute("CREATE SCHEMA small");
    Random random = new Random(seed);
    try (SinkRig small = new SinkRig(rig.settings)) {
      small.converter = value -> new String(value, StandardCharsets.UTF_8);
      small.settings.merge("connection.url", "?currentSchema=small", String::concat);
      small.settings.put("batch.max.bytes", "2000");
      rig.settings.put("batch.max.bytes", "100000000");
      rig.kafka.maxPollRecords = Integer.MAX_VALUE;
      for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 800; i++) {
          // The times come in no order, and half of their range is that of the round before.
          Map<String, Object> insert = insert(random, 60 * round + random.nextInt(120) - 100);
          String region = "r" + (i < 400 ? 1 : 2);
          rig.send(region, new HashMap<>(insert));
          small.send(region, insert);
        }
        rig.drain();
        small.drain();
        if (round == 0) {
          noteStatements("db_t");
          noteStatements("root_sg");
        }
      }
    }

    assertThat(rig.query("SELECT DISTINCT relation, verb FROM statements"))
        .containsExactlyInAnyOrder("db_t|COPY", "db_t|INSERT", "root_sg|COPY", "root_sg|INSERT");
    for (String table : List.of("db_t", "root_sg")) {
      String rows = "SELECT md5(CAST(t AS TEXT)) FROM %s.%s AS t ORDER BY 1";
      assertThat(rig.query(rows.formatted("public", table)))
          .hasSizeGreaterThan(800)
          .isEqualTo(rig.query(rows.formatted("small", table)));
    }
  }

  @Test
  void onlyTheRowsUpToASeriesLastStoredOneInTheirRangeAreUpserted() {
    rig.send("r1", tablet("a", 0, 10, "old"), tablet("a", 1000, 1001, "old"));
    rig.send("r2", tablet("b", 0, 300, "old"));
    rig.drain();
    noteStatements("db_t");

    rig.send("r1", tablet("a", 5, 300, "new"), tablet("b", 0, 300, "new"));
    rig.drain();

    assertThat(rig.query("SELECT verb, count(*) FROM statements GROUP BY verb"))
        .containsExactlyInAnyOrder("INSERT|5", "COPY|590");
    assertThat(rig.query("SELECT count(*), count(old), count(new) FROM db_t"))
        .containsExactly("901|311|595");
  }

  @Test
  void deletesBetweenTheInsertsOfOneBatchKeepTheirPlaces() {
    rig.send("r1", tablet("a", 0, 1, "old"), tablet("a", 0, 1, "new"));
    rig.drain();
    noteStatements("db_t");

    rig.send(
        "r1",
        tablet("a", 1, 600, "old"),
        delete("t", "{'match':[],'from':300}"),
        tablet("a", 200, 500, "new"),
        delete("t", "{'match':[],'columns':['new'],'from':450}"),
        tablet("a", 490, 800, "old"));
    rig.drain();

    assertThat(rig.query("SELECT verb, count(*) FROM statements GROUP BY verb"))
        .containsExactlyInAnyOrder("INSERT|110", "COPY|1099");
    assertThat(rig.query("SELECT count(*), count(old), count(new) FROM db_t"))
        .containsExactly("800|610|251");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\"); DROP TABLE x; --", "what?'", "%s {fn x} $1", "a\\", "A.温\0"})
  void anOddNameIsOnlyAName(String name) {
    for (int time = 0; time <= 300; time++) {
      rig.send("r1", row(name, Map.of("tag" + name, name), time, name, "TEXT", "\uD800|\uDC00"));
      if (time == 0) {
        rig.drain();
        noteStatements(SqlNames.quote(SqlText.readable("db_" + name)));
      }
    }
    rig.drain();

    String stored = SqlText.readable(name);
    assertThat(rig.query("SELECT verb, count(*) FROM statements GROUP BY verb"))
        .containsExactly("COPY|300");
    assertThat(
            rig.query(
                "SELECT %s, %s, count(*) FROM %s GROUP BY 1, 2"
                    .formatted(
                        SqlNames.quote("tag" + stored),
                        SqlNames.quote(stored),
                        SqlNames.quote("db_" + stored))))
        .containsExactly(stored + "|?|?|301");
  }

  @Test
  void aUsersIndexOnTheTimeIsNotSearchedForEachSeries() {
    rig.send("r1", tablet("a", 0, 1, "v"));
    rig.drain();
    rig.execute(
        """
        INSERT INTO db_t (_device, _origin, time)
          SELECT CAST(md5(CAST(n % 10 AS TEXT)) AS UUID), 1, n / 10 FROM generate_series(0, 99999) n;
        CREATE INDEX by_time ON db_t (time);
        ANALYZE db_t;
        CREATE TABLE searches (count BIGINT);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          INSERT INTO searches VALUES (pg_stat_get_xact_numscans(CAST('by_time' AS regclass)));
          RETURN NULL; END $$;
        CREATE TRIGGER note AFTER INSERT ON db_t EXECUTE FUNCTION note()""");

    rig.send("r1", tablet("b", 0, 300, "v"));
    rig.drain();

    assertThat(rig.query("SELECT * FROM searches")).containsExactly("0");
  }

  @Test
  void theFirstAndLastTimesAreNoOverflow() {
    rig.send("r1", row("t", Map.of("line", "a"), Long.MAX_VALUE, "old", "INT64", 1));
    rig.drain();

    for (long time : List.of(Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE)) {
      rig.send("r1", row("t", Map.of("line", "a"), time, "new", "INT64", 1));
    }
    rig.send("r1", tablet("a", 0, 300, "new"));
    rig.drain();

    assertThat(rig.query("SELECT count(*), count(old), count(new) FROM db_t"))
        .containsExactly("302|1|302");
  }

  @Test
  void aConnectionThatIsLostDuringACopyLosesNothing() {
    rig.send("r1", tablet("a", 0, 1, "v"));
    rig.drain();
    rig.execute(
        """
        CREATE SEQUENCE seen;
        CREATE FUNCTION cut() RETURNS BOOLEAN LANGUAGE plpgsql AS $$ BEGIN
          IF nextval('seen') = 100 AND current_query() LIKE 'COPY%' THEN
            PERFORM pg_terminate_backend(pg_backend_pid());
          END IF;
          RETURN true; END $$;
        ALTER TABLE db_t ADD CHECK (cut()) NOT VALID""");

    rig.send("r1", tablet("a", 1, 30_000, "v"));
    rig.runFor(3_000);

    assertThat(rig.query("SELECT count(v), max(last_value) FROM db_t, seen"))
        .containsExactly("30000|30099");
  }

  @ParameterizedTest
  @ValueSource(ints = {Integer.MIN_VALUE, Integer.MIN_VALUE + 10_957, Integer.MAX_VALUE})
  void aDateOutOfRangeFailsTheTaskAndNamesTheTable(int day) {
    rig.send("r1", tablet("a", 0, 300, "v"), row("t", Map.of(), 1, "day", "DATE", day));

    assertThatThrownBy(rig::drain).hasMessageContainingAll("In the table \"db_t\"", "out of range");
    assertThat(rig.query("SELECT time FROM db_t")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE db_t ALTER v TYPE DOUBLE PRECISION",
        "ALTER TABLE db_t ALTER v TYPE NUMERIC",
        "ALTER TABLE db_t ALTER time TYPE DOUBLE PRECISION",
        "ALTER TABLE db_t ALTER _origin TYPE BIGINT",
        "ALTER TABLE db_t DROP unused",
        "ALTER TABLE db_t RENAME TO t; CREATE VIEW db_t AS SELECT * FROM t",
        "ALTER TABLE db_t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;"
            + " CREATE POLICY everyone ON db_t USING (true)"
      })
  void aTableThatAUserHasChangedGetsTheSameValues(String change) {
    rig.send("r1", tablet("a", 0, 1, "v"), row("t", Map.of("unused", "x"), 0));
    rig.drain();
    rig.execute(change);

    rig.send("r1", tablet("a", 1, 300, "v"));
    rig.drain();

    assertThat(rig.query("SELECT count(*) FROM db_t WHERE v = time AND time IN (1, 299)"))
        .containsExactly("2");
  }

  @Test
  void aTriggerMayMoveARowToAStoredKey() {
    rig.send("r1", tablet("a", 0, 1, "v"));
    rig.drain();
    rig.execute(
        """
        CREATE FUNCTION move() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          NEW.time = NEW.time - 1; RETURN NEW; END $$;
        CREATE TRIGGER move BEFORE INSERT ON db_t FOR EACH ROW EXECUTE FUNCTION move()""");

    rig.send("r1", tablet("a", 1, 300, "v"));
    rig.drain();

    assertThat(rig.query("SELECT count(*) FROM db_t WHERE v = time + 1")).containsExactly("299");
  }

  @Test
  void aUsersOwnColumnAndAPolicyForReadersDoNotPreventCopy() {
    rig.send("r1", tablet("a", 0, 1, "v"));
    rig.drain();
    rig.execute("ALTER TABLE db_t ADD mine INTEGER DEFAULT 7, ENABLE ROW LEVEL SECURITY");
    noteStatements("db_t");

    rig.send("r1", tablet("a", 1, 300, "v"));
    rig.drain();

    assertThat(rig.query("SELECT DISTINCT verb, mine FROM statements, db_t"))
        .containsExactly("COPY|7");
  }

  /** Lists each row that is inserted or upserted, with the first word of its statement. */
  private void noteStatements(String table) {
    rig.execute(
        """
        CREATE TABLE IF NOT EXISTS statements (relation TEXT, verb TEXT);
        CREATE OR REPLACE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          INSERT INTO statements VALUES (TG_TABLE_NAME, split_part(current_query(), ' ', 1));
          RETURN NEW; END $$;
        CREATE TRIGGER note AFTER INSERT OR UPDATE ON %s FOR EACH ROW
          WHEN (current_query() NOT LIKE 'UPDATE%%') EXECUTE FUNCTION note()"""
            .formatted(table));
  }

  /** Three fields, each of which has any type, and is at times null. */
  private static Map<String, Object> insert(Random random, long time) {
    List<Object> cells = new ArrayList<>();
    for (String field : List.of("a", "b", "last")) {
      String type = TYPES.get(random.nextInt(TYPES.size()));
      List<?> values = VALUES.get(type);
      Object value = random.nextInt(4) == 0 ? null : values.get(random.nextInt(values.size()));
      cells.addAll(Arrays.asList(field, type, value));
    }
    return random.nextInt(3) == 0
        ? treeRow("root.sg.d" + random.nextInt(2), time, cells.toArray())
        : row("t", TAGS.get(random.nextInt(TAGS.size())), time, cells.toArray());
  }

  /** A device's rows from one time up to another, whose one field is the time. */
  private static Map<String, Object> tablet(String line, long from, long end, String field) {
    List<Long> times = LongStream.range(from, end).boxed().toList();
    Map<String, Object> tablet = row("t", Map.of(), 0, field, "INT64", times);
    tablet.putAll(map("time", times, "tags", map("line", times.stream().map(t -> line).toList())));
    return tablet;
  }
}
