package dev.ballast.assembly.command;

import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.Selection;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.assembly.selection.EnabledControllers;
import dev.ballast.assembly.selection.EnabledControllers.Entry;
import dev.ballast.assembly.selection.LaterControllers;
import dev.ballast.assembly.selection.OfflineSelection;
import dev.ballast.assembly.selection.StockFlag;
import dev.ballast.assembly.text.Visible;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "controllers",
    description = "List the controllers, and which of them the manager's flags would run.")
final class ControllersCommand implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger("Ballast");

  private final Modules modules;
  private final Supplier<GivenFlags> flags;
  private final PrintWriter out;

  @Option(
      names = "--stock-flag",
      description =
          "Print the --controllers value with which kube-controller-manager runs the rest.")
  boolean stockFlag;

  @Option(
      names = "--stock-controllers",
      paramLabel = "VALUE",
      description =
          "The stock manager's present --controllers, of which --stock-flag keeps the rest.")
  @Nullable String stockControllers;

  ControllersCommand(Modules modules, Supplier<GivenFlags> flags, PrintWriter out) {
    this.modules = modules;
    this.flags = flags;
    this.out = out;
  }

  @Override
  public void run() {
    if (stockControllers != null && !stockFlag) {
      throw new CommandException("--stock-controllers needs --stock-flag");
    }
    EnabledControllers enabled = OfflineSelection.of(flags.get(), modules.all());
    if (stockFlag) {
      StockFlag stock = stockFlag(enabled);
      stock.warnings().forEach(LOG::warn);
      OfflineSelection.warnOfLater(enabled);
      out.println(stock.value());
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("NAME", "ALIASES", "MODULE", "VERSION", "STATE"));
    for (Entry entry : enabled.entries()) {
      List<String> aliases = entry.names().stream().skip(1).toList();
      rows.add(
          List.of(
              entry.name(),
              aliases.isEmpty() ? "-" : String.join(",", aliases),
              entry.module().name(),
              entry.module().version(),
              state(entry)));
    }
    modules
        .refused()
        .forEach((jar, cause) ->
            rows.add(List.of("-", "-", jar.getFileName().toString(), "-", "failed: " + cause)));
    print(rows);
  }

  private StockFlag stockFlag(EnabledControllers enabled) {
    if (stockControllers == null) {
      StockFlag assumed = StockFlag.assumed(flags.get().get(CoreFlags.CONTROLLERS), enabled);
      LOG.warn(
          "This assumes that the stock manager now has --controllers={}. If not, give its value as"
              + " --stock-controllers",
          String.join(",", assumed.present().items()));
      return assumed;
    }
    try {
      return new StockFlag(Selection.parse(stockControllers), enabled);
    } catch (IllegalArgumentException e) {
      throw new CommandException("--stock-controllers: " + e.getMessage());
    }
  }

  private String state(Entry entry) {
    return switch (entry.state()) {
      case OFF -> "off";
      case SKIPPED -> "off: " + entry.reason();
      case HELD_BACK ->
          LaterControllers.byFlags(flags.get()).isPresent()
              ? "off: --later-controllers is false"
              : "on, unless the stock manager has a Lease";
      case ON ->
          entry.named() || entry.controller().offByDefault().isEmpty()
              ? "on"
              : "on, if the cluster needs it";
    };
  }

  private void print(List<List<String>> rows) {
    int[] widths = new int[rows.getFirst().size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    for (List<String> row : rows) {
      var line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).repeat(' ', widths[i] - row.get(i).length() + 3);
      }
      out.println(Visible.line(line.toString().stripTrailing()));
    }
  }
}
