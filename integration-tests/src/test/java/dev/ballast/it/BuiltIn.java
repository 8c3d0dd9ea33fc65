package dev.ballast.it;

import dev.ballast.api.ControllerModule;
import dev.ballast.apps.AppsModule;
import dev.ballast.batch.BatchModule;
import dev.ballast.deployment.DeploymentModule;
import dev.ballast.deploymentconfig.DeploymentConfigModule;
import dev.ballast.disruption.DisruptionModule;
import dev.ballast.housekeeping.HousekeepingModule;
import dev.ballast.hpa.HpaModule;
import dev.ballast.network.NetworkModule;
import dev.ballast.node.NodeModule;
import dev.ballast.policy.PolicyModule;
import dev.ballast.replicaset.ReplicaSetModule;
import dev.ballast.storage.StorageModule;
import java.util.List;

/** The modules that ship in the binary. */
public final class BuiltIn {
  public static final List<ControllerModule> MODULES =
      List.of(
          new AppsModule(),
          new BatchModule(),
          new DeploymentModule(),
          new DeploymentConfigModule(),
          new DisruptionModule(),
          new HousekeepingModule(),
          new HpaModule(),
          new NetworkModule(),
          new NodeModule(),
          new PolicyModule(),
          new ReplicaSetModule(),
          new StorageModule());

  private BuiltIn() {}
}
