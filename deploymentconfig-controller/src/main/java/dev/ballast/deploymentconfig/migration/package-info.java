/** Turns live DeploymentConfigs into Deployments. */
@NullMarked
package dev.ballast.deploymentconfig.migration;

import org.jspecify.annotations.NullMarked;
