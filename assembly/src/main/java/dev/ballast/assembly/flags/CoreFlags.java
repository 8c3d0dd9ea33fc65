package dev.ballast.assembly.flags;

import dev.ballast.api.FeatureGate;
import dev.ballast.api.Flag;
import dev.ballast.assembly.logging.LogFormat;
import java.util.List;

/** The flags that belong to no controller. */
public final class CoreFlags {
  public static final Flag<String> KUBECONFIG =
      Flag.text(
          "kubeconfig",
          "",
          "The kubeconfig. Without one: $KUBECONFIG, ~/.kube/config, or the pod's account.");
  public static final Flag<String> CONTEXT =
      Flag.text("context", "", "The kubeconfig's context, in place of its current one.");
  public static final Flag<String> MASTER =
      Flag.text("master", "", "The API server's address, in place of the kubeconfig's.");
  public static final Flag<String> NAMESPACE =
      Flag.text("namespace", "", "A command's namespace, in place of the context's.");
  public static final Flag<String> MODULES_DIR =
      Flag.text("modules-dir", "", "A folder of module jars. The manager follows its changes.");
  public static final Flag<Integer> VERBOSITY =
      Flag.integer("v", 0, "How much to log: 4 adds debugging, and 6 everything.");
  public static final Flag<LogFormat> LOGGING_FORMAT =
      new Flag<>("logging-format", LogFormat.class, "text", "text or json.", LogFormat::parse);

  public static final Flag<Selection> CONTROLLERS =
      new Flag<>(
          "controllers",
          Selection.class,
          "*",
          "What to run: 'name' turns one on, '-name' turns it off, and '*' is all the others.",
          Selection::parse);
  public static final Flag<Boolean> DROP_IN =
      Flag.toggle(
          "drop-in",
          false,
          "Take kube-controller-manager's place: its Lease, and what its '*' starts. Starting"
              + " Ballast under that name sets this.");
  public static final Flag<Boolean> LATER_CONTROLLERS =
      Flag.toggle(
          "later-controllers",
          false,
          "Whether --controllers also selects those that Ballast's first release lacked. Unset, it"
              + " does unless the stock manager has a Lease of its own.");
  public static final Flag<Boolean> MODULES_ONLY =
      Flag.toggle(
          "modules-only",
          false,
          "Run no built-in controller, and keep the Lease and accounts in Ballast's own"
              + " namespace.");
  public static final Flag<Namespaces> WATCH_NAMESPACES =
      new Flag<>(
          "watch-namespaces",
          Namespaces.class,
          "",
          "Work in these namespaces alone, so that Roles are enough.",
          Namespaces::parse);
  public static final Flag<Boolean> SERVICE_ACCOUNTS =
      Flag.toggle(
          "use-service-account-credentials",
          false,
          "Let each controller write as its own account.");
  public static final Flag<Boolean> DRY_RUN =
      Flag.toggle(
          "dry-run", false, "Write nothing and hold no Lease; report what would be written.");
  public static final Flag<Double> QPS =
      new Flag<>(
          "kube-api-qps",
          Double.class,
          "0",
          "Requests a second for each controller; 0 is no limit.",
          CoreFlags::rate);
  public static final Flag<Integer> BURST =
      Flag.integer("kube-api-burst", 30, "How many requests may go at once above that rate.");

  /** The flags that every command takes. */
  public static final List<Flag<?>> SHARED =
      List.of(KUBECONFIG, CONTEXT, MASTER, NAMESPACE, MODULES_DIR, VERBOSITY, LOGGING_FORMAT);

  /** The flags of the manager, and of the commands that describe it. */
  public static final List<Flag<?>> MANAGER =
      List.of(
          CONTROLLERS,
          DROP_IN,
          LATER_CONTROLLERS,
          FeatureGate.FLAG,
          MODULES_ONLY,
          WATCH_NAMESPACES,
          SERVICE_ACCOUNTS,
          DRY_RUN,
          QPS,
          BURST);

  private CoreFlags() {}

  /** As in client-go, a negative rate is no limit. */
  private static double rate(String text) {
    double rate = Double.parseDouble(text);
    if (!Double.isFinite(rate)) {
      throw new NumberFormatException();
    }
    return Math.max(0, rate);
  }
}
