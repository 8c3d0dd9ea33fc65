/** Tells kubelets how long they may cache Secrets and ConfigMaps, by the size of the cluster. */
@NullMarked
package dev.ballast.node.ttl;

import org.jspecify.annotations.NullMarked;
