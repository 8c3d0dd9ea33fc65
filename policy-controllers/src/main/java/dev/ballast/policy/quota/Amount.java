package dev.ballast.policy.quota;

import io.kubernetes.client.proto.Resource;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An exact Kubernetes quantity.
 *
 * @param value the number, without trailing zeros
 * @param binary whether it is spelled with suffixes such as {@code Gi}
 */
record Amount(BigDecimal value, boolean binary) {
  static final Amount ZERO = of(0);
  static final Amount ONE = of(1);

  private static final Pattern SYNTAX =
      Pattern.compile(
          "([+-]?(?:\\d+\\.?\\d*|\\.\\d+))(?:([KMGTPE])i|[eE]([+-]?\\d+)|([numkMGTPE]?))");
  private static final List<String> DECIMAL =
      List.of("n", "u", "m", "", "k", "M", "G", "T", "P", "E");
  private static final String BINARY = "KMGTPE";
  private static final BigInteger KIBI = BigInteger.valueOf(1024);

  /** Adding 1 to 1e999999999 would take minutes, so exponents and digits are capped here. */
  private static final int LONGEST = 100;

  Amount {
    value = value.stripTrailingZeros();
  }

  static Amount of(long number) {
    return new Amount(BigDecimal.valueOf(number), false);
  }

  /** Reads a quantity that the server has accepted. */
  static Amount of(Resource.Quantity quantity) {
    if (quantity.getString().length() > LONGEST) {
      return new Amount(BigDecimal.ONE.scaleByPowerOfTen(LONGEST), false);
    }
    Matcher parts = SYNTAX.matcher(quantity.getString());
    if (!parts.matches()) {
      return ZERO; // The server reads a suffix with no digits so.
    }
    var number = new BigDecimal(parts.group(1));
    if (parts.group(2) != null) {
      return new Amount(
          number.multiply(new BigDecimal(KIBI.pow(BINARY.indexOf(parts.group(2)) + 1))), true);
    }
    int exponent =
        parts.group(3) != null
            ? (int) Math.clamp(Double.parseDouble(parts.group(3)), -LONGEST, LONGEST)
            : 3 * (DECIMAL.indexOf(parts.group(4)) - DECIMAL.indexOf(""));
    return new Amount(number.scaleByPowerOfTen(exponent), false);
  }

  /** Reads a list of resources. */
  static Map<String, Amount> of(Map<String, Resource.Quantity> quantities) {
    Map<String, Amount> amounts = new HashMap<>();
    quantities.forEach((name, quantity) -> amounts.put(name, of(quantity)));
    return amounts;
  }

  /** The sum is spelled as its first part that is not zero. */
  Amount plus(Amount other) {
    return new Amount(value.add(other.value), isZero() ? other.binary : binary);
  }

  Amount max(Amount other) {
    return isBelow(other) ? other : this;
  }

  Amount roundedUp() {
    return new Amount(value.setScale(0, RoundingMode.CEILING), binary);
  }

  boolean isZero() {
    return value.signum() == 0;
  }

  boolean isBelow(Amount other) {
    return value.compareTo(other.value) < 0;
  }

  /** Whether the two are the same number, however they are spelled. */
  boolean is(Amount other) {
    return value.compareTo(other.value) == 0;
  }

  Resource.Quantity quantity() {
    return Resource.Quantity.newBuilder().setString(toString()).build();
  }

  /** The canonical spelling: a whole number, with the largest suffix that allows one. */
  @Override
  public String toString() {
    if (binary && !isZero() && value.scale() <= 0) {
      int power = Math.min(value.toBigInteger().getLowestSetBit() / 10, BINARY.length());
      if (power > 0) {
        return value.toBigInteger().shiftRight(10 * power)
            + BINARY.substring(power - 1, power)
            + "i";
      }
    }
    int thousands = Math.floorDiv(-value.scale(), 3);
    int suffix = thousands + DECIMAL.indexOf("");
    return value.scaleByPowerOfTen(-3 * thousands).toBigInteger()
        + (suffix >= 0 && suffix < DECIMAL.size() ? DECIMAL.get(suffix) : "e" + 3 * thousands);
  }
}
