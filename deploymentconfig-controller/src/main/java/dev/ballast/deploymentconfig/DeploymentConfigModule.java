package dev.ballast.deploymentconfig;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Manifests;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.deploymentconfig.command.DcCommand;
import dev.ballast.deploymentconfig.explain.ConfigExplainer;
import dev.ballast.deploymentconfig.model.Config;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** The DeploymentConfig controller, its CRD and its commands. */
public final class DeploymentConfigModule implements ControllerModule {
  /** Called by the host. */
  public DeploymentConfigModule() {}

  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        Controller.of("deploymentconfig-controller", Config.KIND)
            .alias("deploymentconfig")
            .queueName("deploymentconfig")
            .owns(Kinds.REPLICATION_CONTROLLER)
            .watches(
                Kinds.REPLICATION_CONTROLLER, (change, _) -> Observer.configsOfRevision(change))
            .watches(Kinds.POD, Observer::configsOfPod)
            .folding(Duration.ofMillis(20))
            .may(Config.KIND, "get")
            .mayOn(Config.KIND, "status", "update")
            .mayOn(Config.KIND, "finalizers", "update")
            .may(Kinds.REPLICATION_CONTROLLER, "create", "patch", "delete")
            .may(Kinds.POD, "get", "create", "delete")
            .offByDefaultWhere(DeploymentConfigModule::isOpenShift)
            .runs(term -> DaggerWiring.builder().term(term).build().reconciler()));
  }

  @Override
  public List<Object> commands(Session session) {
    return List.of(new DcCommand(session));
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(new ConfigExplainer());
  }

  @Override
  public List<Json> manifests() {
    try (InputStream stream = DeploymentConfigModule.class.getResourceAsStream("manifests.yaml")) {
      return Manifests.read(Objects.requireNonNull(stream));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** No CRD can have this subresource. */
  private static boolean isOpenShift(Catalog catalog) {
    return catalog
        .find(Config.TYPE.apiVersion(), Config.TYPE.kind())
        .filter(entry -> entry.subresources().contains("instantiate"))
        .isPresent();
  }
}
