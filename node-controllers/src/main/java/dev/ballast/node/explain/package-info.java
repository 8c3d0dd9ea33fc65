/** Says how a node is doing, and what will become of its pods. */
@NullMarked
package dev.ballast.node.explain;

import org.jspecify.annotations.NullMarked;
