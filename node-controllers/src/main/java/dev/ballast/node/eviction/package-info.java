/** Deletes pods that no longer tolerate a NoExecute taint of their node. */
@NullMarked
package dev.ballast.node.eviction;

import org.jspecify.annotations.NullMarked;
