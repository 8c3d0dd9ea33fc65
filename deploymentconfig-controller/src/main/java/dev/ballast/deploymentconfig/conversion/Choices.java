package dev.ballast.deploymentconfig.migration;

/**
 * What the user has accepted about a migration.
 *
 * @param pinImages that image triggers are dropped
 * @param syncSuspended that no tool will recreate the DeploymentConfig
 */
public record Consent(boolean pinImages, boolean syncSuspended) {}
