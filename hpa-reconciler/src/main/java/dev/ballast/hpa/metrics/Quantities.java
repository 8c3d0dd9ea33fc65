package dev.ballast.hpa.metrics;

import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.custom.QuantityFormatException;
import io.kubernetes.client.proto.Resource;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;

/** Converts Kubernetes' quantities to and from the 64-bit thousandths that autoscalers work in. */
public final class Quantities {
  // Expanding 1e999999999 would take minutes.
  private static final Pattern EXCESSIVE = Pattern.compile("[eE][+-]?\\d{3}|.{64}");

  private Quantities() {}

  /** Rounds up. Throws {@link IllegalArgumentException} for what is no quantity, or too large. */
  public static long millis(String text) {
    try {
      if (!EXCESSIVE.matcher(text).find()) {
        BigDecimal number = Quantity.fromString(text).getNumber();
        return number.movePointRight(3).setScale(0, RoundingMode.UP).longValueExact();
      }
    } catch (QuantityFormatException | IllegalArgumentException | ArithmeticException e) {
      throw new IllegalArgumentException(refusal(text), e);
    }
    throw new IllegalArgumentException(refusal(text));
  }

  public static long millis(Resource.Quantity quantity) {
    return millis(quantity.getString());
  }

  public static Resource.Quantity of(long millis) {
    String text = millis % 1000 == 0 ? String.valueOf(millis / 1000) : millis + "m";
    return Resource.Quantity.newBuilder().setString(text).build();
  }

  private static String refusal(String text) {
    return "'%.40s' is not a quantity below 9P".formatted(text);
  }
}
