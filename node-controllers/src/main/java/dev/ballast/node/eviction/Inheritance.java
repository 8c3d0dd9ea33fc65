package dev.ballast.node.eviction;

import dev.ballast.node.model.NodeTaint;
import java.time.Instant;
import java.util.Set;

/**
 * The NoExecute taints that a node already had when the term began.
 *
 * @param heldUntil until when they evict nothing, so that kubelets can return after an outage
 */
record Inheritance(Set<NodeTaint> taints, Instant heldUntil) {}
