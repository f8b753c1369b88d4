package io.iotdbwal.cli;

import io.iotdbwal.change.TimeRange;
import io.iotdbwal.connect.config.Keys;
import io.iotdbwal.io.Text;
import io.iotdbwal.node.SetupException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and prints a cluster's times. */
final class Timestamps {
  private static final Map<String, ChronoUnit> UNITS =
      Map.of("ms", ChronoUnit.MILLIS, "us", ChronoUnit.MICROS, "ns", ChronoUnit.NANOS);

  private final @Nullable ChronoUnit unit;

  /** {@code precision} is null if it is unknown. */
  Timestamps(@Nullable String precision) {
    unit = precision == null ? null : UNITS.get(precision);
  }

  /** The range of {@code --from} and {@code --to}. It never reaches beyond what they name. */
  TimeRange range(@Nullable String from, @Nullable String to) {
    long first = from == null ? Long.MIN_VALUE : first("--from", from);
    long last = to == null ? Long.MAX_VALUE : parse("--to", to, RoundingMode.FLOOR);
    if (first > last) {
      throw new SetupException("--from %s is after --to %s".formatted(print(first), print(last)));
    }
    return new TimeRange(first, last);
  }

  /** The first of the cluster's times that is not before what an option names. */
  long first(String option, String typed) {
    return parse(option, typed, RoundingMode.CEILING);
  }

  String print(TimeRange range) {
    if (range.equals(TimeRange.ALL)) {
      return "all times";
    }
    if (range.from() == Long.MIN_VALUE) {
      return "times through " + print(range.to());
    }
    String from = "times from " + print(range.from());
    return range.to() == Long.MAX_VALUE ? from : from + " through " + print(range.to());
  }

  private String print(long time) {
    return unit == null ? Long.toString(time) : time + " (" + Instant.EPOCH.plus(time, unit) + ")";
  }

  private long parse(String option, String typed, RoundingMode rounding) {
    String text = SettingsText.strip(typed);
    String problem = option + " cannot be " + Text.quote(typed);
    try {
      if (text.matches("[-+]?\\d+")) {
        return new BigDecimal(text).longValueExact();
      }
      Instant instant = OffsetDateTime.parse(text).toInstant();
      if (unit == null) {
        throw new SetupException(
            problem + ", since the cluster's time unit is unknown",
            "Give a whole number in that unit, or set " + Keys.TIMESTAMP_PRECISION);
      }
      return BigDecimal.valueOf(instant.getEpochSecond())
          .movePointRight(9)
          .add(BigDecimal.valueOf(instant.getNano()))
          .divide(BigDecimal.valueOf(unit.getDuration().toNanos()), 0, rounding)
          .longValueExact();
    } catch (DateTimeParseException e) {
      throw new SetupException(
          problem,
          "Give a whole number in the cluster's time unit, or a time with its offset, as in"
              + " 2025-01-31T08:00:00Z or 2025-01-31T09:00:00+01:00");
    } catch (ArithmeticException e) {
      throw new SetupException(problem, "IoTDB's times must fit in 64 bits");
    }
  }
}
