package dev.ballast.node.ipam;

import dagger.Component;
import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Term;
import dev.ballast.node.model.NodeView;
import java.util.Optional;

/** Declares the node IPAM controller. */
public final class NodeIpam {
  public static final String NAME = "node-ipam-controller";

  static final Flag<Boolean> ALLOCATE =
      Flag.toggle("allocate-node-cidrs", false, "Whether nodes are given ranges for their pods.");
  static final Flag<String> ALLOCATOR =
      Flag.text(
          "cidr-allocator-type",
          "RangeAllocator",
          "How pod ranges are chosen. Only RangeAllocator is built in.");
  static final Flag<String> CLUSTER_CIDR =
      Flag.text(
          "cluster-cidr", "", "The range of all pods, or one of each family with a comma between.");
  static final Flag<String> SERVICE_RANGE =
      Flag.text("service-cluster-ip-range", "", "The Services' ranges, which no node is given.");
  static final Flag<Integer> MASK =
      Flag.integer(
          "node-cidr-mask-size",
          0,
          "The mask of a node's range, in a cluster of one family. 0 means 24, or 64 for IPv6.");
  static final Flag<Integer> MASK_IPV4 =
      Flag.integer("node-cidr-mask-size-ipv4", 0, "The mask of a node's IPv4 range. 0 means 24.");
  static final Flag<Integer> MASK_IPV6 =
      Flag.integer("node-cidr-mask-size-ipv6", 0, "The mask of a node's IPv6 range. 0 means 64.");

  @Component(dependencies = Term.class)
  interface Wiring {
    RangeReconciler reconciler();
  }

  private NodeIpam() {}

  public static Controller<NodeView> controller() {
    return Controller.of(NAME, NodeView.KIND)
        .alias("nodeipam")
        .account("node-controller")
        .eventSource("cidrAllocator")
        .queueName("cidrallocator_node")
        .may(NodeView.KIND, "patch")
        .rivalWrites(NodeView.KIND.type(), "", "spec", "podCIDR")
        .flags(ALLOCATE, ALLOCATOR, CLUSTER_CIDR, SERVICE_RANGE, MASK, MASK_IPV4, MASK_IPV6)
        .runs(term -> DaggerNodeIpam_Wiring.builder().term(term).build().reconciler());
  }

  /** Why it does not run; empty if it does. */
  public static Optional<String> skipped(Flags flags) {
    return flags.get(ALLOCATE) ? Optional.empty() : Optional.of("--allocate-node-cidrs is not set");
  }

  /** Throws {@link IllegalArgumentException} for flags with which it cannot work. */
  public static void check(Flags flags) {
    var _ = AddressPlan.of(flags);
  }
}
