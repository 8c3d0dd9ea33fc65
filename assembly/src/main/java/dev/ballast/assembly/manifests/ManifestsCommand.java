package dev.ballast.assembly.manifests;

import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Manifests;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Kinds;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.flags.Namespaces;
import dev.ballast.assembly.manifests.Installation.Shape;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.assembly.selection.EnabledControllers;
import dev.ballast.assembly.selection.OfflineSelection;
import dev.ballast.assembly.text.Release;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ballast manifests}. It needs no cluster. */
@Command(
    name = "manifests",
    description =
        "Print the RBAC and the DaemonSet that run Ballast with the given flags; with"
            + " --modules-only, a Deployment.")
public final class ManifestsCommand implements Runnable {
  private static final String MODULES_NAMESPACE = "ballast";

  private final Modules modules;
  private final Supplier<GivenFlags> flags;
  private final PrintWriter out;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description = "The image. Default: ballast:VERSION")
  String image = "ballast:" + Release.version();

  @Option(
      names = "--static-pod",
      description =
          "Print only a static pod that works as the stock manager's user. --rbac-only adds what"
              + " that user lacks.")
  boolean staticPod;

  @Option(names = "--rbac-only", description = "Print the RBAC, and no pod.")
  boolean rbacOnly;

  @Option(
      names = "--crds",
      description =
          "Print only the modules' CRDs, which the manager otherwise installs. Deleting a CRD"
              + " deletes all of its objects.")
  boolean crds;

  /** Prints for the controllers of {@code modules} that {@code flags} select. */
  public ManifestsCommand(Modules modules, Supplier<GivenFlags> flags, PrintWriter out) {
    this.modules = modules;
    this.flags = flags;
    this.out = out;
  }

  @Override
  public void run() {
    if (!modules.refused().isEmpty()) {
      throw new CommandException("the RBAC would lack the rules of " + modules.refused().keySet());
    }
    GivenFlags given = flags.get();
    EnabledControllers enabled = OfflineSelection.of(given, modules.all());
    enabled.withFlags().forEach(controller -> given.check(controller.flags()));
    List<Json> supplied =
        enabled.modules().stream().flatMap(module -> module.entry().manifests().stream()).toList();
    if (crds) {
      out.print(Manifests.print(supplied.stream().filter(Definition::isOne).toList()));
      return;
    }
    OfflineSelection.warnOfLater(enabled);
    Shape shape = shape(given);
    var installation =
        new Installation(
            shape, namespace(given, shape), PodFlags.of(given, shape, enabled), enabled.running());

    List<Json> objects = new ArrayList<>();
    // A namespace that the user names is theirs, and must outlive 'kubectl delete -f'.
    if (shape == Shape.DEPLOYMENT && given.nonEmpty(CoreFlags.NAMESPACE).isEmpty()) {
      objects.add(installation.object("v1", "Namespace", "", MODULES_NAMESPACE));
    }
    if (rbacOnly || !staticPod) {
      var rbac = new Rbac(installation);
      if (!given.get(CoreFlags.DRY_RUN)) {
        supplied.forEach(object ->
            objects.addAll(
                Definition.isOne(object)
                    ? rbac.installing(new Definition(object))
                    : List.of(object)));
      }
      objects.addAll(rbac.objects());
    }
    if (!rbacOnly) {
      objects.add(workload(installation));
    }
    out.print(Manifests.print(objects));
  }

  private Shape shape(GivenFlags given) {
    if (!given.get(CoreFlags.MODULES_ONLY)) {
      return staticPod ? Shape.STATIC_POD : Shape.DAEMON_SET;
    }
    if (staticPod) {
      throw new CommandException("--modules-only runs in a Deployment; leave out --static-pod");
    }
    return Shape.DEPLOYMENT;
  }

  private Json workload(Installation installation) {
    if (installation.shape() != Shape.DEPLOYMENT
        && installation.operation().election().isEmpty()
        && !installation.operation().dryRun()) {
      throw new CommandException(
          "--leader-elect=false would leave a writer on every control-plane node");
    }
    if (installation.shape() == Shape.DAEMON_SET
        && installation.controllers().stream()
            .anyMatch(it ->
                it.kind()
                    .filter(kind -> kind.type().equals(Kinds.DAEMON_SET.type()))
                    .isPresent())) {
      LoggerFactory.getLogger("Ballast")
          .warn(
              "This DaemonSet would run its own controller, so nothing replaces its last pod."
                  + " Prefer --static-pod");
    }
    return new Workload(installation, image).object();
  }

  private static String namespace(GivenFlags given, Shape shape) {
    String fallback = shape == Shape.DEPLOYMENT ? MODULES_NAMESPACE : ManagerFlags.SYSTEM_NAMESPACE;
    try {
      return Namespaces.checked(given.nonEmpty(CoreFlags.NAMESPACE).orElse(fallback));
    } catch (IllegalArgumentException e) {
      throw new CommandException("-n: " + e.getMessage());
    }
  }
}
