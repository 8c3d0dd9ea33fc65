/** The life cycle, taints and pod ranges of nodes. */
@NullMarked
package dev.ballast.node;

import org.jspecify.annotations.NullMarked;
