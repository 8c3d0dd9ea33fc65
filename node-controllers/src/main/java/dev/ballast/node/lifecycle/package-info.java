/**
 * Finds nodes that have fallen silent, takes their pods out of service, and keeps nodes' taints.
 */
@NullMarked
package dev.ballast.node.lifecycle;

import org.jspecify.annotations.NullMarked;
