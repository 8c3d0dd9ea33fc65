/** A DeploymentConfig and its revisions, as OpenShift stores them. */
@NullMarked
package dev.ballast.deploymentconfig.model;

import org.jspecify.annotations.NullMarked;
