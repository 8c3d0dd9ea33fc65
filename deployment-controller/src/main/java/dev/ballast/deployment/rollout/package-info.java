/** Sizes a Deployment's ReplicaSets. */
@NullMarked
package dev.ballast.deployment.rollout;

import org.jspecify.annotations.NullMarked;
