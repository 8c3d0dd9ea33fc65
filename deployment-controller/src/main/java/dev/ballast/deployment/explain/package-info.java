/** What {@code ballast explain} says of a Deployment. */
@NullMarked
package dev.ballast.deployment.explain;

import org.jspecify.annotations.NullMarked;
