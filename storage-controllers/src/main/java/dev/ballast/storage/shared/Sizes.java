package dev.ballast.storage.shared;

import io.kubernetes.client.custom.Quantity;
import io.kubernetes.client.proto.Resource;
import io.kubernetes.client.proto.V1.PersistentVolumeClaim;
import java.math.BigDecimal;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads storage sizes, for comparing. */
public final class Sizes {
  /** The key of a size among requests and capacities. */
  public static final String STORAGE = "storage";

  private static final Pattern EXPONENT = Pattern.compile("[eE][+-]?\\d");

  private Sizes() {}

  /** The bytes under {@code storage}; zero if there is no such entry. */
  public static BigDecimal of(Map<String, Resource.Quantity> resources) {
    Resource.Quantity size = resources.get(STORAGE);
    return size == null ? BigDecimal.ZERO : parse(size.getString());
  }

  /** What a claim requests. */
  public static BigDecimal requested(PersistentVolumeClaim claim) {
    return of(claim.getSpec().getResources().getRequestsMap());
  }

  /** Whether a claim is Bound, and requests more than it has. */
  public static boolean isGrowing(PersistentVolumeClaim claim) {
    return claim.getStatus().getPhase().equals("Bound")
        && requested(claim).compareTo(of(claim.getStatus().getCapacityMap())) > 0;
  }

  /** Whether the text is a quantity. */
  public static boolean isQuantity(String text) {
    return text.matches(
        "\\+?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d{1,2})?");
  }

  // The client would write 1e999999999 out digit by digit.
  private static BigDecimal parse(String text) {
    return EXPONENT.matcher(text).find()
        ? new BigDecimal(text)
        : Quantity.fromString(text).getNumber();
  }
}
