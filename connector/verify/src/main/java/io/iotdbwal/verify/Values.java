package io.iotdbwal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Compares a cell of a record with one that SELECT returned. JSON without schemas has no types, and
 * a column's type can have been altered since the write, so IoTDB's value decides how.
 *
 * <p>A value is a Boolean, Long, Float, Double or {@code byte[]}. SELECT can also give a LocalDate
 * or {@link Rounded#VALUE}. A record's text is held as UTF-8, and its BLOB as Base64.
 */
final class Values {
  private static final int FLOAT_DIGITS = 9;
  private static final int MAX_SHOWN = 60;

  /** Stands for a float that IoTDB has rounded. */
  enum Rounded {
    VALUE
  }

  private Values() {}

  /** From the value of a parsed insert. */
  static Object ofRecord(Object value) {
    if (value instanceof String text) {
      return text.getBytes(UTF_8);
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encode(bytes);
    } else if (value instanceof LocalDate date) {
      return date.toEpochDay();
    }
    return value instanceof Integer number ? Long.valueOf(number) : value;
  }

  /** From a value of an answer. A DATE that is no day of the calendar stays a number. */
  static Object ofAnswer(Object value, boolean date) {
    if (!(value instanceof Integer number)) {
      return value;
    }
    try {
      return date
          ? LocalDate.of(number / 10_000, number / 100 % 100, number % 100)
          : Long.valueOf(number);
    } catch (DateTimeException e) {
      return Long.valueOf(number);
    }
  }

  static boolean same(Object selected, Object logged) {
    if (selected instanceof Double number) {
      return sameDouble(number, number(logged));
    } else if (selected instanceof Float number) {
      return sameFloat(number, number(logged));
    } else if (selected instanceof byte[] bytes) {
      return logged instanceof byte[] text ? sameText(bytes, text) : printedAs(bytes, logged);
    } else if (selected instanceof LocalDate date) {
      return logged.equals(date.toEpochDay());
    }
    return selected == Rounded.VALUE || selected.equals(logged);
  }

  /** For two values from SELECT. */
  static boolean unchanged(@Nullable Object before, @Nullable Object after) {
    return Objects.deepEquals(before, after);
  }

  static boolean isSpecialFloat(@Nullable Object selected) {
    return selected instanceof Number number && !Double.isFinite(number.doubleValue());
  }

  /** A short form for people. */
  static String show(Object value) {
    if (!(value instanceof byte[] bytes)) {
      return value == Rounded.VALUE ? "a rounded float" : value.toString();
    }
    String text = new String(bytes, UTF_8);
    if (!Arrays.equals(bytes, text.getBytes(UTF_8))) {
      text = "0x" + HexFormat.of().formatHex(bytes);
    }
    return text.codePointCount(0, text.length()) <= MAX_SHOWN
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_SHOWN)) + "...";
  }

  private static @Nullable Number number(Object logged) {
    if (logged instanceof byte[] text) {
      return switch (new String(text, UTF_8)) {
        case "NaN" -> Double.NaN;
        case "Infinity" -> Double.POSITIVE_INFINITY;
        case "-Infinity" -> Double.NEGATIVE_INFINITY;
        default -> null;
      };
    }
    return logged instanceof Number number ? number : null;
  }

  /** The second test is for the few digits that round otherwise by way of a double. */
  private static boolean sameFloat(float selected, @Nullable Number logged) {
    return logged != null
        && (Float.compare(selected, logged.floatValue()) == 0
            || Float.compare(selected, Float.parseFloat(logged.toString())) == 0);
  }

  private static boolean sameDouble(double selected, @Nullable Number logged) {
    return logged != null
        && (Double.compare(selected, logged.doubleValue()) == 0
            || (logged instanceof Double digits && wasFloat(selected, digits)));
  }

  /**
   * If the column was a FLOAT before, JSON has the value rounded to the digits that a float needs.
   */
  private static boolean wasFloat(double selected, Double logged) {
    if (!Double.isFinite(selected) || selected == 0 || selected != logged.floatValue()) {
      return false;
    }
    BigDecimal digits = BigDecimal.valueOf(logged).stripTrailingZeros();
    return digits.precision() <= FLOAT_DIGITS
        && new BigDecimal(selected)
                .round(new MathContext(digits.precision(), RoundingMode.HALF_EVEN))
                .compareTo(digits)
            == 0;
  }

  /** The record has the text, or Base64 for a BLOB, or either form of a text that is not UTF-8. */
  private static boolean sameText(byte[] selected, byte[] logged) {
    return Arrays.equals(selected, logged)
        || Arrays.equals(Base64.getEncoder().encode(selected), logged)
        || Arrays.equals(new String(selected, UTF_8).getBytes(UTF_8), logged);
  }

  /** Whether a column that was altered to text holds a value of its earlier type. */
  private static boolean printedAs(byte[] selected, Object logged) {
    String text = new String(selected, UTF_8);
    if (text.equals(logged.toString())) {
      return true;
    } else if (logged instanceof Double number) {
      return text.equals(Float.toString(number.floatValue()));
    }
    return logged instanceof Long days
        && days == days.intValue()
        && text.equals(LocalDate.ofEpochDay(days).toString());
  }
}
