/** Plans and takes a DeploymentConfig's steps, and reports them. */
@NullMarked
package dev.ballast.deploymentconfig.rollout;

import org.jspecify.annotations.NullMarked;
