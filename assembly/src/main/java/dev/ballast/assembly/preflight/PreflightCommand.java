package dev.ballast.assembly.preflight;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.logging.Log;
import dev.ballast.assembly.manager.Contact;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.assembly.selection.EnabledControllers.Entry;
import dev.ballast.assembly.text.Tty;
import dev.ballast.runtime.DirectClient;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.JsonApi;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ballast preflight}. */
@Command(
    name = "preflight",
    description = {
      "Check whether Ballast may be started with the given flags; with none, in place of"
          + " kube-controller-manager.",
      "It only reads. It exits with 0 for 'go ahead', and with 2 for 'do not'."
    })
public final class PreflightCommand implements Callable<Integer> {
  private static final int DO_NOT = 2;
  private static final Duration DEADLINE = Duration.ofSeconds(15);
  private static final String REDRAW = "\r\u001b[K";

  private final Modules modules;
  private final Supplier<GivenFlags> flags;
  private final PrintWriter out;
  private final boolean onTerminal = Tty.isAttached();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  String output = "text";

  @Option(
      names = "--stock-controllers",
      paramLabel = "VALUE",
      description = "The stock manager's --controllers, in place of its mirror pod's.")
  @Nullable String stockControllers;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "The longest that the dry run may take. Default: 90s")
  String timeout = "90s";

  /** Checks for the controllers of {@code modules} that {@code flags} select. */
  public PreflightCommand(Modules modules, Supplier<GivenFlags> flags, PrintWriter out) {
    this.modules = modules;
    this.flags = flags;
    this.out = out;
  }

  @Override
  public Integer call() throws InterruptedException {
    if (!List.of("text", "json").contains(output)) {
      throw new CommandException("-o takes text or json, not '" + output + "'");
    }
    Flag<Duration> limit = Flag.duration("timeout", timeout, "");
    flags.get().check(CoreFlags.MANAGER);
    Log.silenceUnlessDebugging();
    Verdict verdict;
    try (Connection connection = Contact.open(flags.get())) {
      verdict = check(connection, flags.get().get(limit));
    } finally {
      show("");
    }
    (output.equals("json") ? List.of(verdict.json().toString()) : verdict.text())
        .forEach(out::println);
    return verdict.isGo() ? 0 : DO_NOT;
  }

  private Verdict check(Connection connection, Duration limit) throws InterruptedException {
    var api = new JsonApi(connection, DEADLINE);
    show("Reading the cluster");
    List<Finding> findings = new ArrayList<>(List.of(VersionCheck.of(serverVersion(api))));
    if (findings.getFirst().severity() == Finding.Severity.BLOCKER) {
      return new Verdict("Ballast", findings, Map.of());
    }
    modules
        .refused()
        .forEach((jar, cause) ->
            findings.add(Finding.blocker("modules", jar + " cannot be loaded: " + cause)));
    Plan plan =
        Plan.of(
            flags.get(),
            StockManager.read(api, ManagerFlags.all(modules.controllers())),
            modules.all());
    var client = new DirectClient(connection);
    var controllers = new ControllerCheck(plan, client.discovery().catalog());
    List<Entry> working = controllers.working();
    findings.addAll(controllers.coverage(Optional.ofNullable(stockControllers)));
    findings.addAll(controllers.features(client.reader()));
    findings.addAll(new FlagCheck(plan, modules.all()).findings());
    FileCheck files = FileCheck.of(plan, working);
    findings.addAll(files.findings());

    show("Reviewing permissions");
    findings.addAll(
        new PermissionCheck(api, plan, ManagerFlags.home(plan.flags(), connection))
            .findings(working.stream().<Controller<?>>map(Entry::controller).toList()));
    DryRunPass.Outcome pass =
        new DryRunPass(connection, plan.flags(), this::show).run(files.startable(), limit);
    findings.addAll(pass.findings());
    return new Verdict(plan.describe(), findings, pass.writes());
  }

  private static String serverVersion(JsonApi api) {
    try {
      return api.get(api.url("version")).at("gitVersion").text();
    } catch (IOException e) {
      throw new CommandException("cannot ask the API server for its version: " + e.getMessage());
    }
  }

  private void show(String step) {
    if (onTerminal) {
      System.err.print(REDRAW + step);
    }
  }
}
