package dev.ballast.support.net;

import com.google.common.net.InetAddresses;
import java.net.Inet6Address;
import java.net.InetAddress;

/** Reads IP addresses. No name is ever looked up. */
public final class IpAddresses {
  public static final String IPV4 = "IPv4";
  public static final String IPV6 = "IPv6";

  private IpAddresses() {}

  /**
   * Throws {@link IllegalArgumentException} for what is no address. Leading zeros are decimal, as
   * the API server takes them.
   */
  static InetAddress parse(String text) {
    // The JDK also takes short forms, such as 10.1.
    if (!text.contains(":") && text.chars().filter(it -> it == '.').count() != 3) {
      throw new IllegalArgumentException("'" + text + "' is not an IP address");
    }
    return InetAddress.ofLiteral(text);
  }

  /** The one spelling of an address, such as {@code fd00::1} for {@code FD00:0::01}. */
  public static String canonical(String address) {
    return InetAddresses.toAddrString(parse(address));
  }

  /** {@link #IPV4} or {@link #IPV6}. An IPv4 address in IPv6's notation is of the first. */
  public static String family(String address) {
    return address.contains(":") && parse(address) instanceof Inet6Address ? IPV6 : IPV4;
  }
}
