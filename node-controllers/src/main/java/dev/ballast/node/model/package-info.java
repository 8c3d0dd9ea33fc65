/** Nodes, their Leases and their pods, as the node controllers hold them. */
@NullMarked
package dev.ballast.node.model;

import org.jspecify.annotations.NullMarked;
