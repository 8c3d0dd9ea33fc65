/** What {@code ballast explain} says of a DeploymentConfig. */
@NullMarked
package dev.ballast.deploymentconfig.explain;

import org.jspecify.annotations.NullMarked;
