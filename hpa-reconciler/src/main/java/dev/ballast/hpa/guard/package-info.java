/** The replicas guard, which keeps a manifest from shrinking an autoscaled workload. */
@NullMarked
package dev.ballast.hpa.guard;

import org.jspecify.annotations.NullMarked;
