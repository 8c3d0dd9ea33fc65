package dev.ballast.housekeeping;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Flags;
import dev.ballast.api.command.Explainer;
import dev.ballast.housekeeping.defaults.NamespaceDefaults;
import dev.ballast.housekeeping.garbage.GarbageCollection;
import dev.ballast.housekeeping.namespace.NamespaceDeletion;
import dev.ballast.housekeeping.namespace.NamespaceExplainer;
import dev.ballast.housekeeping.pods.PodCollection;
import java.util.List;
import java.util.Optional;

/** The five housekeeping controllers, under upstream's names, flags and identities. */
public final class HousekeepingModule implements ControllerModule {
  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        GarbageCollection.controller(),
        NamespaceDeletion.controller(),
        NamespaceDefaults.serviceAccounts(),
        NamespaceDefaults.rootCa(),
        PodCollection.controller());
  }

  @Override
  public Optional<String> skipped(String controller, Flags flags) {
    return controller.equals(GarbageCollection.NAME)
        ? GarbageCollection.skipped(flags)
        : Optional.empty();
  }

  @Override
  public void check(String controller, Flags flags) {
    NamespaceDefaults.check(controller, flags);
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(new NamespaceExplainer());
  }
}
