package io.iotdbwal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class GapAwareConsumerTest {
  private static final TopicPartition DATA = new TopicPartition("iotdb.root.sg", 0);
  private static final TopicPartition GAPS = new TopicPartition("iotdb-gaps", 0);
  private static final TopicPartition MORE_GAPS = new TopicPartition("iotdb-gaps", 1);

  private final Group kafka = new Group();
  private GapAwareConsumer<String, String> consumer = new GapAwareConsumer<>(kafka, "iotdb-gaps");

  @Test
  void returnsHealthyRecordsOnceThenRaisesThenGoesOn() {
    join();
    row(0);
    gap(GAPS, 0, "a");
    row(1);

    assertThat(poll()).containsExactly("row0", "row1");
    row(2);
    assertThat(raised()).isEqualTo("a");
    assertThat(poll()).containsExactly("row2");
    assertThat(poll()).isEmpty();
  }

  @Test
  void returnsNotificationsLikeDataAndCommitsThem() {
    TopicPartition news = new TopicPartition("iotdb-notifications", 0);
    kafka.updateBeginningOffsets(Map.of(news, 0L));
    kafka.updateEndOffsets(Map.of(news, 0L));
    consumer.subscribe(List.of(DATA.topic(), news.topic()));
    kafka.give(DATA, news, GAPS);
    gap(GAPS, 0, "a");
    kafka.addRecord(new ConsumerRecord<>(news.topic(), 0, 0, null, Events.repairOf("a")));

    assertThat(poll())
        .flatMap(value -> ResyncNotification.parse(value).repairedGaps())
        .containsExactly("a");
    assertThat(raised()).isEqualTo("a");
    assertThat(poll()).isEmpty();
    consumer.commitSync();
    assertThat(kafka.stored).containsEntry(news, 1L).containsEntry(GAPS, 1L);
  }

  @Test
  void aResyncChunkWithinAGapIsReturnedAndTheGapKeepsBothEpochs() {
    join();
    String row = "{\"source\": {\"epoch\": 1, \"file\": 0, \"snapshot\": \"request\"}}";
    String positions =
        """
        {"start": {"epoch": 0, "file": 7, "entry": 3, "row": 0, "column": 0},
         "end": {"epoch": 2, "file": 9, "entry": 0, "row": 0, "column": 0},
        """;
    kafka.addRecord(new ConsumerRecord<>(DATA.topic(), 0, 0, null, row));
    kafka.addRecord(
        new ConsumerRecord<>(GAPS.topic(), 0, 0, null, positions + Events.json("a").substring(1)));

    assertThat(poll()).containsExactly(row);
    WalGapException gap = assertThrows(WalGapException.class, this::poll);
    assertThat(gap.start()).isEqualTo(new WalPosition(0, 7, 3, 0, 0));
    assertThat(gap.end()).isEqualTo(new WalPosition(2, 9, 0, 0, 0));
    assertThat(new WalPosition(1, 0, 0, 0, 0)).isStrictlyBetween(gap.start(), gap.end());
    assertThat(poll()).isEmpty();
  }

  @Test
  void raisesAtOnceWhenNoRecordCameWithTheGap() {
    join();
    gap(GAPS, 0, "a");
    assertThat(raised()).isEqualTo("a");
  }

  @Test
  void raisesEachOfSeveralGapsInTheirPartitionsOrder() {
    join();
    gap(GAPS, 0, "a");
    gap(GAPS, 2, "b");
    gap(MORE_GAPS, 0, "c");

    assertThat(List.of(raised(), raised(), raised())).containsSubsequence("a", "b").contains("c");
    assertThat(poll()).isEmpty();
  }

  @Test
  void raisesAnUnparsableMessageAndGoesOn() {
    join();
    kafka.addRecord(new ConsumerRecord<>(GAPS.topic(), 0, 0, null, "nonsense"));
    gap(GAPS, 1, "a");

    assertThat(assertThrows(WalGapException.class, this::poll).text()).isEqualTo("nonsense");
    assertThat(raised()).isEqualTo("a");
  }

  @Test
  void raisesAnEventThatTheWrappedDeserializerRefusesAndMovesPastIt() {
    join();
    kafka.setPollException(new RecordDeserializationException(GAPS, 4, "no Avro", null));

    assertThatThrownBy(this::poll)
        .isInstanceOf(WalGapException.class)
        .hasMessageContaining("no Avro");
    assertThat(kafka.position(GAPS)).isEqualTo(5);
  }

  @Test
  void leavesDeserializationErrorsOfDataToTheCaller() {
    join();
    var error = new RecordDeserializationException(DATA, 4, "no Avro", null);
    kafka.setPollException(error);
    assertThatThrownBy(this::poll).isSameAs(error);
  }

  @Test
  void positionWhichAutoCommitAndCloseStoreStaysOnTheFirstUnraisedGap() {
    holdTwoGaps();
    assertThat(kafka.position(GAPS)).isEqualTo(3);
    raised();
    assertThat(kafka.position(GAPS)).isEqualTo(4);
    raised();
    assertThat(kafka.position(GAPS)).isEqualTo(5);
  }

  @Test
  void plainCommitsStopAtTheFirstUnraisedGap() {
    holdTwoGaps();
    consumer.commitSync();
    assertThat(kafka.stored).containsEntry(DATA, 1L).containsEntry(GAPS, 3L);
    raised();
    consumer.commitAsync(null);
    assertThat(kafka.stored).containsEntry(GAPS, 4L);
  }

  @Test
  void explicitOffsetsCannotPassAnUnraisedGap() {
    holdTwoGaps();
    var past = new OffsetAndMetadata(5);
    consumer.commitSync(Map.of(GAPS, past, MORE_GAPS, past));
    assertThat(kafka.stored).isEqualTo(Map.of(GAPS, 3L, MORE_GAPS, 0L));
  }

  @Test
  void explicitOffsetsOfDataTakeTheRaisedGapsAlong() {
    holdTwoGaps();
    raised();
    consumer.commitAsync(Map.of(DATA, new OffsetAndMetadata(1)), null);
    assertThat(kafka.stored).isEqualTo(Map.of(DATA, 1L, GAPS, 4L, MORE_GAPS, 0L));
  }

  @Test
  void revokedGapsAreLeftToTheNextOwner() {
    holdTwoGaps();
    kafka.listener.onPartitionsRevoked(List.of(GAPS));

    assertThat(poll()).isEmpty();
    consumer.commitSync(Map.of(DATA, new OffsetAndMetadata(1)));
    assertThat(kafka.stored).isEqualTo(Map.of(DATA, 1L, MORE_GAPS, 0L));
  }

  @Test
  void lostPartitionsAreNotCommitted() {
    holdTwoGaps();
    kafka.listener.onPartitionsLost(List.of(GAPS));
    consumer.commitSync(Map.of());
    assertThat(kafka.stored).isEqualTo(Map.of(MORE_GAPS, 0L));
  }

  @Test
  void listenerSeesDataPartitionsAloneAndItsLastCommitIncludesRaisedGaps() {
    List<Collection<TopicPartition>> seen = new ArrayList<>();
    consumer.subscribe(
        List.of(DATA.topic()),
        new ConsumerRebalanceListener() {
          @Override
          public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            seen.add(partitions);
          }

          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            seen.add(partitions);
            consumer.commitSync(Map.of());
          }
        });
    kafka.give(DATA, GAPS);
    gap(GAPS, 0, "a");
    gap(GAPS, 1, "b");
    raised();
    kafka.listener.onPartitionsRevoked(List.of(DATA, GAPS));

    assertThat(seen).containsExactly(List.of(DATA), List.of(DATA));
    assertThat(kafka.stored).isEqualTo(Map.of(GAPS, 1L));
  }

  @Test
  void gapTopicWithoutACommitIsReadFromItsStartEvenUnderResetLatest() {
    kafka.updateEndOffsets(Map.of(DATA, 9L, GAPS, 9L, MORE_GAPS, 9L));
    kafka.stored.put(MORE_GAPS, 9L);
    join();

    assertThat(kafka.position(GAPS)).isZero();
    assertThat(kafka.position(MORE_GAPS)).isEqualTo(9);
    assertThat(kafka.position(DATA)).isEqualTo(9);
  }

  @Test
  void startOfTheGapTopicIsFoundEvenIfTheFirstLookupTimesOut() {
    kafka.updateEndOffsets(Map.of(GAPS, 1L));
    kafka.unreachable = true;
    assertThatThrownBy(this::join).isInstanceOf(TimeoutException.class);
    kafka.unreachable = false;

    gap(GAPS, 0, "a");
    assertThat(raised()).isEqualTo("a");
  }

  @Test
  void aResetPastDeletedEventsIsReportedAndTheRetainedOnesAreRaised() {
    joinWithEventsDeleted(1, 3);
    kafka.seek(GAPS, 5);

    WalGapException loss = assertThrows(WalGapException.class, this::poll);
    assertThat(loss.eventsLost()).isTrue();
    assertThat(loss.event()).isEmpty();
    assertThat(loss.offset()).isEqualTo(1);
    assertThat(loss).hasMessageContaining("deleted offsets 1 to 2 of iotdb-gaps-0");
    assertThat(kafka.position(GAPS)).isEqualTo(3);
    gap(GAPS, 3, "a");
    assertThat(raised()).isEqualTo("a");
  }

  @Test
  void aResetIsNoticedWhenANewEventFollowsItAndIsNotCommittedUntilItIsRaised() {
    joinWithEventsDeleted(1, 3);
    row(0);
    kafka.seek(GAPS, 5);
    gap(GAPS, 5, "new");

    assertThat(poll()).containsExactly("row0");
    consumer.commitSync();
    assertThat(kafka.stored).containsEntry(DATA, 1L).containsEntry(GAPS, 1L);
    assertThat(assertThrows(WalGapException.class, this::poll).eventsLost()).isTrue();
    consumer.commitSync();
    assertThat(kafka.stored).containsEntry(GAPS, 3L);
  }

  @Test
  void aResetThatEndsAfterThePollIsNotCommitted() {
    joinWithEventsDeleted(1, 3);
    row(0);
    poll();
    kafka.seek(GAPS, 5);

    consumer.commitSync();
    assertThat(kafka.stored).containsEntry(DATA, 1L).containsEntry(GAPS, 1L);
    consumer.commitAsync(null);
    assertThat(kafka.stored).containsEntry(GAPS, 1L);
  }

  @Test
  void aResetRightAfterTheSeekToTheBeginningSkipsNothing() {
    join();
    kafka.updateBeginningOffsets(Map.of(GAPS, 3L));
    kafka.seek(GAPS, 5);

    assertThat(poll()).isEmpty();
    assertThat(kafka.position(GAPS)).isEqualTo(3);
  }

  @Test
  void aTopicThatBecameShorterIsReportedAndReadAgain() {
    joinWithEventsDeleted(7, 0);
    kafka.seek(GAPS, 2);

    assertThatThrownBy(this::poll).hasMessageContaining("no longer reaches offset 7");
    assertThat(kafka.position(GAPS)).isZero();
  }

  @Test
  void withoutAResetPolicyOnlyDataPartitionsAreLeftToTheCaller() {
    joinWithEventsDeleted(1, 3);
    kafka.setPollException(new OffsetOutOfRangeException(Map.of(GAPS, 1L)));
    assertThatThrownBy(this::poll).hasMessageContaining("deleted offsets 1 to 2");

    var error = new OffsetOutOfRangeException(Map.of(DATA, 1L));
    kafka.setPollException(error);
    assertThatThrownBy(this::poll).isSameAs(error);
  }

  @Test
  void offsetsWithoutARecordAreNoLoss() {
    joinWithEventsDeleted(3, 3);
    kafka.seek(GAPS, 4);

    assertThat(poll()).isEmpty();
    assertThat(consumer.offsetsToCommit()).containsEntry(GAPS, new OffsetAndMetadata(4));
  }

  @Test
  void aBatchIsFetchedAgainIfItsGapsCannotBeChecked() {
    joinWithEventsDeleted(0, 0);
    row(0);
    gap(GAPS, 0, "a");
    gap(MORE_GAPS, 0, "b");
    kafka.unreachable = true;

    assertThatThrownBy(this::poll).isInstanceOf(TimeoutException.class);
    assertThat(List.of(DATA, GAPS, MORE_GAPS)).map(kafka::position).containsOnly(0L);
    assertThat(consumer.offsetsToCommit()).doesNotContainKey(DATA);
  }

  @Test
  void aWrappedConsumersOwnCommitPastAnUnraisedGapIsTakenBack() {
    join();
    row(0);
    gap(GAPS, 0, "a");
    kafka.stored.put(GAPS, 1L);

    assertThat(poll()).containsExactly("row0");
    assertThat(kafka.stored).isEqualTo(Map.of(GAPS, 0L));
  }

  @Test
  void aWrappedConsumersOwnCommitOfAResetIsTakenBackAtARevocation() {
    joinWithEventsDeleted(1, 3);
    kafka.seek(GAPS, 5);
    kafka.stored.put(GAPS, 5L);

    kafka.listener.onPartitionsRevoked(List.of(GAPS));
    assertThat(kafka.stored).isEqualTo(Map.of(GAPS, 1L));
  }

  @Test
  void autoCommitStoresWhatEarlierPollsGaveWhenItsIntervalHasPassed() {
    autoCommit(Map.of("group.id", "g", "auto.commit.interval.ms", "0"));
    holdTwoGaps();
    raised();
    assertThat(kafka.stored).containsEntry(DATA, 1L).containsEntry(GAPS, 3L);
    raised();
    assertThat(kafka.stored).containsEntry(GAPS, 4L);
  }

  @Test
  void autoCommitStoresBeforeARevocation() {
    autoCommit(Map.of("group.id", "g", "auto.commit.interval.ms", Integer.MAX_VALUE));
    holdTwoGaps();
    raised();
    assertThat(kafka.stored).isEmpty();

    kafka.listener.onPartitionsRevoked(List.of(DATA, GAPS));
    assertThat(kafka.stored).containsEntry(DATA, 1L).containsEntry(GAPS, 4L);
  }

  @Test
  void autoCommitStoresOnClosingInSpiteOfAWakeup() {
    autoCommit(Map.of("group.id", "g", "auto.commit.interval.ms", Integer.MAX_VALUE));
    holdTwoGaps();
    kafka.woken = true;

    consumer.close();
    assertThat(kafka.stored).containsEntry(DATA, 1L).containsEntry(GAPS, 3L);
    assertThat(kafka.closed()).isTrue();
  }

  @Test
  void nothingIsCommittedIfAutoCommitIsOff() {
    autoCommit(
        Map.of("group.id", "g", "enable.auto.commit", " False", "auto.commit.interval.ms", 0));
    holdTwoGaps();
    raised();
    consumer.close();
    assertThat(kafka.stored).isEmpty();
  }

  @Test
  void autoCommitWithoutAGroupIsLeftForKafkaToJudge() {
    Map<String, Object> config = Map.of("enable.auto.commit", true);
    assertThat(AutoCommit.of(config).forConsumer(config)).isEqualTo(config);
  }

  @Test
  void seekToCommittedGoesBackInDataAndGaps() {
    kafka.stored.put(GAPS, 3L);
    join();
    row(7);
    gap(GAPS, 3, "a");
    gap(GAPS, 4, "b");
    poll();
    raised();
    assertThat(consumer.offsetsToCommit())
        .containsEntry(DATA, new OffsetAndMetadata(8))
        .containsEntry(GAPS, new OffsetAndMetadata(4));

    consumer.seekToCommitted();
    assertThat(consumer.offsetsToCommit())
        .isEqualTo(Map.of(DATA, new OffsetAndMetadata(7), GAPS, new OffsetAndMetadata(3)));
    assertThat(List.of(DATA, GAPS)).map(kafka::position).containsExactly(7L, 3L);
    assertThat(poll()).isEmpty();
  }

  @Test
  void patternsTakeInTheGapTopicAndKeepTheirFlags() {
    List.of("iotdb.root.sg", "iotdb-gaps", "iotdb-heartbeat").forEach(kafka::create);
    consumer.subscribe(Pattern.compile("IOTDB\\..*", Pattern.CASE_INSENSITIVE));
    assertThat(kafka.subscription()).containsExactlyInAnyOrder("iotdb.root.sg", "iotdb-gaps");
  }

  @Test
  void assignTakesInTheGapTopicAndRefusesToRunWithoutIt() {
    assertThatThrownBy(() -> consumer.assign(List.of(DATA)))
        .hasMessageContaining("'iotdb-gaps' does not exist");

    kafka.create(GAPS.topic());
    consumer.assign(List.of(DATA));
    gap(GAPS, 0, "a");
    assertThat(raised()).isEqualTo("a");
    assertThat(consumer.assignment()).containsExactly(DATA);
  }

  @Test
  void gapTopicCanBeNeitherPausedNorSkipped() {
    join();
    consumer.pause(List.of(DATA, GAPS));
    assertThat(kafka.paused()).containsExactly(DATA);
    assertThatThrownBy(() -> consumer.seek(GAPS, 9)).hasMessageContaining("could skip gap events");
  }

  @Test
  void refusesAGapTopicThatCannotExist() {
    assertThatThrownBy(() -> new GapAwareConsumer<>(kafka, "iotdb-gaps "))
        .hasMessageContaining("no legal topic name");
  }

  @Test
  @EnabledIfSystemProperty(named = "kafka4", matches = "true")
  void nextOffsetsOfKafka4CoverTheHealthyRecordsAlone() throws ReflectiveOperationException {
    join();
    row(0);
    gap(GAPS, 0, "a");
    Object next =
        ConsumerRecords.class.getMethod("nextOffsets").invoke(consumer.poll(Duration.ZERO));
    assertThat(next).isEqualTo(Map.of(DATA, new OffsetAndMetadata(1)));
  }

  @Test
  @EnabledIfSystemProperty(named = "kafka4", matches = "true")
  void aFailureOfNextOffsetsIsNotTakenForKafka3() {
    RuntimeException failure = new UnsupportedOperationException();
    ConsumerRecords<String, String> batch =
        new ConsumerRecords<String, String>(Map.of()) {
          // Overrides on Kafka 4 only.
          public Map<TopicPartition, OffsetAndMetadata> nextOffsets() {
            throw failure;
          }
        };
    assertThatThrownBy(() -> Batches.without(GAPS.topic(), batch)).hasRootCause(failure);
  }

  private void join() {
    consumer.subscribe(List.of(DATA.topic()));
    kafka.give(DATA, GAPS, MORE_GAPS);
  }

  private void autoCommit(Map<String, Object> config) {
    consumer = new GapAwareConsumer<>(kafka, GAPS.topic(), AutoCommit.of(config), false);
  }

  private void joinWithEventsDeleted(long committed, long beginning) {
    kafka.stored.put(GAPS, committed);
    kafka.updateBeginningOffsets(Map.of(GAPS, beginning));
    join();
  }

  private void holdTwoGaps() {
    join();
    row(0);
    gap(GAPS, 3, "a");
    gap(GAPS, 4, "b");
    assertThat(poll()).containsExactly("row0");
  }

  private void row(long offset) {
    kafka.addRecord(new ConsumerRecord<>(DATA.topic(), 0, offset, null, "row" + offset));
  }

  private void gap(TopicPartition to, long offset, String id) {
    kafka.addRecord(
        new ConsumerRecord<>(to.topic(), to.partition(), offset, null, Events.json(id)));
  }

  private List<String> poll() {
    List<String> values = new ArrayList<>();
    consumer.poll(Duration.ZERO).forEach(record -> values.add(record.value()));
    return values;
  }

  private String raised() {
    return assertThrows(WalGapException.class, this::poll).event().orElseThrow().id();
  }

  /** Adds what differs between releases of the mock: stored offsets and rebalance callbacks. */
  private static final class Group extends MockConsumer<String, String> {
    final Map<TopicPartition, Long> stored = new HashMap<>();
    ConsumerRebalanceListener listener;
    boolean unreachable;
    boolean woken;

    Group() {
      super(OffsetResetStrategy.LATEST);
      updateBeginningOffsets(Map.of(DATA, 0L, GAPS, 0L, MORE_GAPS, 0L));
      updateEndOffsets(Map.of(DATA, 0L, GAPS, 0L, MORE_GAPS, 0L));
    }

    void create(String topic) {
      updatePartitions(topic, List.of(new PartitionInfo(topic, 0, null, null, null)));
    }

    void give(TopicPartition... partitions) {
      rebalance(List.of(partitions));
      listener.onPartitionsAssigned(List.of(partitions));
    }

    @Override
    public void subscribe(Collection<String> topics, ConsumerRebalanceListener given) {
      listener = given;
      super.subscribe(topics, new NoCallbacks());
    }

    @Override
    public void commitAsync(
        Map<TopicPartition, OffsetAndMetadata> offsets, OffsetCommitCallback callback) {
      if (woken) {
        woken = false;
        throw new WakeupException();
      }
      offsets.forEach((partition, offset) -> stored.put(partition, offset.offset()));
    }

    @Override
    public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets, Duration timeout) {
      commitSync(offsets);
    }

    @Override
    public Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions) {
      if (unreachable) {
        throw new TimeoutException("no coordinator");
      }
      Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();
      stored.forEach(
          (partition, offset) -> committed.put(partition, new OffsetAndMetadata(offset)));
      return committed;
    }
  }

  private static final class NoCallbacks implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {}

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
  }
}
