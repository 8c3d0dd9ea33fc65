package dev.ballast.node.ipam;

import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.support.net.Cidr;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the flags say about pod ranges.
 *
 * @param pools a node gets a block from each, in this order
 * @param reserved the Services' ranges
 */
record AddressPlan(List<Pool> pools, List<Cidr> reserved) {
  /** The stock manager refuses more, and must be able to take over. */
  private static final int MOST_IPV6_BITS = 16;

  /** Throws {@link IllegalArgumentException}, with a line for the operator. */
  static AddressPlan of(Flags flags) {
    require(
        flags.get(NodeIpam.ALLOCATOR).equals("RangeAllocator"),
        "--cidr-allocator-type must be RangeAllocator: any other is a cloud-controller-manager's"
            + " job");
    List<Cidr> cluster = ranges(flags, NodeIpam.CLUSTER_CIDR);
    require(!cluster.isEmpty(), "--allocate-node-cidrs needs --cluster-cidr");
    boolean plain = flags.get(NodeIpam.MASK) != 0;
    require(
        !plain || cluster.size() == 1,
        "--node-cidr-mask-size cannot serve two families: use --node-cidr-mask-size-ipv4 and"
            + " --node-cidr-mask-size-ipv6");
    for (Flag<Integer> flag : List.of(NodeIpam.MASK_IPV4, NodeIpam.MASK_IPV6)) {
      if (flags.get(flag) != 0) {
        require(!plain, "--node-cidr-mask-size and --" + flag.name() + " cannot both be set");
        require(
            cluster.stream().map(AddressPlan::maskFlag).anyMatch(flag::equals),
            "--" + flag.name() + " is set, but --cluster-cidr has no range of that family");
      }
    }
    return new AddressPlan(
        cluster.stream()
            .map(range -> pool(range, flags.get(plain ? NodeIpam.MASK : maskFlag(range))))
            .toList(),
        ranges(flags, NodeIpam.SERVICE_RANGE));
  }

  private static Flag<Integer> maskFlag(Cidr range) {
    return range.isIpv6() ? NodeIpam.MASK_IPV6 : NodeIpam.MASK_IPV4;
  }

  private static Pool pool(Cidr range, int given) {
    int mask = given != 0 ? given : range.isIpv6() ? 64 : 24;
    int longest =
        Math.min(range.width(), range.isIpv6() ? range.prefix() + MOST_IPV6_BITS : range.width());
    require(
        mask >= range.prefix() && mask <= longest,
        "the node mask /%d does not fit --cluster-cidr %s: set --%s from %d to %d"
            .formatted(mask, range, maskFlag(range).name(), range.prefix(), longest));
    return new Pool(range, mask);
  }

  private static List<Cidr> ranges(Flags flags, Flag<String> flag) {
    List<Cidr> ranges;
    try {
      ranges =
          Stream.of(flags.get(flag).split(","))
              .map(String::strip)
              .filter(it -> !it.isEmpty())
              .map(Cidr::parse)
              .toList();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("--" + flag.name() + ": " + e.getMessage(), e);
    }
    require(
        ranges.stream().map(Cidr::isIpv6).distinct().count() == ranges.size(),
        "--" + flag.name() + " takes at most one IPv4 and one IPv6 range");
    return ranges;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }

  /**
   * The first of a node's ranges that the stock manager would find outside {@code --cluster-cidr}.
   */
  Optional<String> stray(List<String> podCidrs) {
    return IntStream.range(0, podCidrs.size())
        .filter(
            i -> i >= pools.size() || !pools.get(i).range().overlaps(Cidr.parse(podCidrs.get(i))))
        .mapToObj(podCidrs::get)
        .findFirst();
  }
}
