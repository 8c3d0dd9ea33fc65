/** Gives each node its pods' address ranges, and never gives two nodes one. */
@NullMarked
package dev.ballast.node.ipam;

import org.jspecify.annotations.NullMarked;
