package io.iotdbwal.verify;

import java.util.function.Function;
import java.util.function.Predicate;

/**
 * What a connector publishes, and how.
 *
 * @param topics gives a scope's topic, which begins with the prefix and a dot
 * @param tables tests {@code <database>.<table>}
 * @param devices tests a path of the tree model
 * @param regionOwners whether one replica publishes each region
 * @param transformed whether the connector has transformations, which can rename topics
 */
public record Publishing(
    String topicPrefix,
    Function<Scope, String> topics,
    String heartbeatTopic,
    long heartbeatMillis,
    Predicate<String> databases,
    Predicate<String> tables,
    Predicate<String> devices,
    boolean skipsDeletes,
    boolean keysByDevice,
    boolean regionOwners,
    boolean avroNames,
    boolean nullifiesSpecialFloats,
    boolean transformed) {}
