package io.iotdbwal.model;

import io.iotdbwal.model.Kafka.Branch;
import java.util.List;

/**
 * What a run leaves for the oracle to judge.
 *
 * @param sent all that the tasks sent, in order, with the records of aborted transactions
 * @param caughtUpAt when the tasks had come to rest after the last step
 * @param harmed whether the run had damage, a limit, a fault, or a change that no linking job saw
 * @param epochsKept whether there was a slot, and the worker could always write to it
 * @param leftOpen the jobs, files and watchers that outlived the connector
 */
record History(
    Setup setup,
    List<LoggedChange> changes,
    List<Message> sent,
    List<Branch> branches,
    long caughtUpAt,
    boolean harmed,
    boolean epochsKept,
    List<String> leftOpen) {}
