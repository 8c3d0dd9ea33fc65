package dev.ballast.assembly.selection;

import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.Selection;
import dev.ballast.assembly.flags.Selection.Choice;
import dev.ballast.assembly.text.Nearest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * The stock manager's {@code --controllers} beside one Ballast.
 *
 * @param present the stock manager's value until now
 * @param ballast what runs in Ballast
 */
public record StockFlag(Selection present, EnabledControllers ballast) {
  /** For a stock manager whose value is unknown: its default, and what only a name turns on. */
  public static StockFlag assumed(Selection ours, EnabledControllers ballast) {
    List<String> items = new ArrayList<>(List.of("*"));
    items.addAll(names(it -> !it.onByDefault() && it.isIn(ours)));
    return new StockFlag(new Selection(items), ballast);
  }

  /** The present value, less what Ballast runs. All else that it says is kept, as it was typed. */
  public String value() {
    List<UpstreamController> taken = UpstreamController.ALL.stream().filter(ballast::runs).toList();
    List<String> items = new ArrayList<>(present.items());
    taken.forEach(controller -> items.removeAll(controller.names()));
    var rest = new Selection(List.copyOf(items));
    taken.stream()
        // An empty value is easily lost in a configuration file, and would then mean "*".
        .filter(it -> it.isIn(rest.items().isEmpty() ? present : rest))
        .forEach(controller -> items.add("-" + controller.name()));
    return String.join(",", items);
  }

  /** The controllers that a cluster needs, and that Ballast neither runs nor has reason to skip. */
  public static List<String> leftToStock(GivenFlags flags, EnabledControllers ballast) {
    Selection present = assumed(flags.get(CoreFlags.CONTROLLERS), ballast).present();
    List<String> skipped = ballast.names(EnabledControllers.State.SKIPPED);
    return names(it ->
        it.isNeeded() && it.isIn(present) && !ballast.runs(it) && !skipped.contains(it.name()));
  }

  /** What the operator may not have meant. A near miss of a controller's name is thrown. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    List<String> known = UpstreamController.allNames();
    for (String name : present.mentioned()) {
      if (!known.contains(name)) {
        Nearest nearest = Nearest.to(name, known);
        if (nearest.isTypo()) {
          throw ControllerNames.unknown("--stock-controllers", name, nearest);
        }
        warnings.add("--stock-controllers: keeping '%s', which 1.34 does not have".formatted(name));
      }
    }
    Predicate<UpstreamController> off =
        it -> it.isNeeded() && it.onByDefault() && present.of(it.names()) == Choice.OFF;
    List<String> revived = names(off.and(ballast::runs));
    if (!revived.isEmpty()) {
      warnings.add("Off in the stock manager, and on in Ballast: " + String.join(", ", revived));
    }
    List<String> nowhere = names(off.and(it -> !ballast.runs(it)));
    if (!nowhere.isEmpty()) {
      warnings.add("Off in both managers: " + String.join(", ", nowhere));
    }
    return warnings;
  }

  private static List<String> names(Predicate<UpstreamController> test) {
    return UpstreamController.ALL.stream().filter(test).map(UpstreamController::name).toList();
  }
}
