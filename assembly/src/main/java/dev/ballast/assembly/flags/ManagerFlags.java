package dev.ballast.assembly.flags;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.text.Release;
import dev.ballast.runtime.HostSettings;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.operation.OperationOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The manager's flags as a whole, and the runtime's settings that follow from them. */
public final class ManagerFlags {
  /** Where the stock manager keeps its Lease and its controllers' accounts. */
  public static final String SYSTEM_NAMESPACE = "kube-system";

  private ManagerFlags() {}

  /** Every flag that the manager accepts. Of two with one name, the first counts. */
  public static List<Flag<?>> all(List<Controller<?>> controllers) {
    List<Flag<?>> flags = honoured(controllers);
    flags.addAll(UpstreamFlags.all());
    return flags;
  }

  /** The flags that have an effect, with these controllers. */
  public static List<Flag<?>> honoured(List<Controller<?>> controllers) {
    List<Flag<?>> flags = new ArrayList<>(CoreFlags.SHARED);
    flags.addAll(CoreFlags.MANAGER);
    flags.addAll(ElectionFlags.ALL);
    flags.addAll(ServingFlags.ALL);
    controllers.forEach(controller -> flags.addAll(controller.flags()));
    return flags;
  }

  /** The names of the given upstream flags that have no effect. Their values must parse even so. */
  public static List<String> idle(GivenFlags given, List<Controller<?>> controllers) {
    Set<String> honoured =
        honoured(controllers).stream().map(Flag::name).collect(Collectors.toSet());
    List<Flag<?>> idle =
        UpstreamFlags.all().stream()
            .filter(
                flag -> given.texts().containsKey(flag.name()) && !honoured.contains(flag.name()))
            .toList();
    given.check(idle);
    // Ballast serves no profiles, so hardening guides' --profiling=false is honoured.
    return idle.stream()
        .filter(flag -> !(flag.name().endsWith("profiling") && given.get(flag).equals(false)))
        .map(Flag::name)
        .toList();
  }

  /** The namespace of the Lease and of the controllers' accounts. */
  public static String home(GivenFlags flags, Connection connection) {
    return flags.get(CoreFlags.MODULES_ONLY)
        ? flags.nonEmpty(CoreFlags.NAMESPACE).orElseGet(connection::namespace)
        : SYSTEM_NAMESPACE;
  }

  /** How controllers are hosted. {@code home} is the namespace of their accounts. */
  public static HostSettings host(GivenFlags flags, String home) {
    if (flags.get(CoreFlags.QPS) > 0 && flags.get(CoreFlags.BURST) < 1) {
      throw new CommandException("--kube-api-burst must be at least 1");
    }
    return new HostSettings(
        // Requesting an account's token is a write.
        flags.get(CoreFlags.SERVICE_ACCOUNTS) && !flags.get(CoreFlags.DRY_RUN),
        home,
        flags.get(CoreFlags.WATCH_NAMESPACES).names(),
        flags.get(CoreFlags.QPS),
        flags.get(CoreFlags.BURST));
  }

  /** The election, the endpoints and the dry run. {@code home} is the Lease's namespace. */
  public static OperationOptions operation(GivenFlags flags, String home) {
    try {
      return new OperationOptions(
          ElectionFlags.read(flags, home),
          ServingFlags.read(flags),
          flags.get(CoreFlags.DRY_RUN),
          Release.version());
    } catch (IllegalArgumentException e) {
      throw new CommandException(String.valueOf(e.getMessage()));
    }
  }
}
