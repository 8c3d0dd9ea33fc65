/** Decides what a DeploymentConfig becomes, and what is lost. It does no I/O. */
@NullMarked
package dev.ballast.deploymentconfig.conversion;

import org.jspecify.annotations.NullMarked;
