package dev.ballast.support.net;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.net.InetAddress;
import java.util.Objects;

/**
 * A range of addresses, such as {@code 10.244.0.0/16}.
 *
 * @param width the bits in an address: 32 or 128
 * @param first its lowest address
 * @param prefix the length of its mask
 */
public record Cidr(int width, BigInteger first, int prefix) {
  /** Drops any bits beyond the mask. Throws {@link IllegalArgumentException} for a bad range. */
  public static Cidr parse(String text) {
    try {
      int slash = text.indexOf('/');
      Cidr address = ofAddress(text.substring(0, Math.max(0, slash)));
      int prefix = Integer.parseUnsignedInt(text.substring(slash + 1));
      int rest = address.width - Objects.checkIndex(prefix, address.width + 1);
      return new Cidr(address.width, address.first.shiftRight(rest).shiftLeft(rest), prefix);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("'" + text + "' is not a range such as 10.244.0.0/16", e);
    }
  }

  /** The range that holds just this address. */
  public static Cidr ofAddress(String text) {
    byte[] bytes = IpAddresses.parse(text).getAddress();
    return new Cidr(8 * bytes.length, new BigInteger(1, bytes), 8 * bytes.length);
  }

  public boolean isIpv6() {
    return width == 128;
  }

  /** Its highest address. */
  public BigInteger last() {
    return first.add(BigInteger.ONE.shiftLeft(width - prefix)).subtract(BigInteger.ONE);
  }

  public boolean overlaps(Cidr other) {
    return width == other.width
        && first.compareTo(other.last()) <= 0
        && other.first.compareTo(last()) <= 0;
  }

  @Override
  public String toString() {
    InetAddress address =
        isIpv6()
            ? InetAddresses.fromIPv6BigInteger(first)
            : InetAddresses.fromIPv4BigInteger(first);
    return InetAddresses.toAddrString(address) + "/" + prefix;
  }
}
