package dev.ballast.assembly.preflight;

import dev.ballast.api.Flag;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.ElectionFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.modules.LoadedModule;
import dev.ballast.assembly.preflight.StockManager.LeaseState;
import dev.ballast.assembly.preflight.StockManager.MirrorPod;
import dev.ballast.assembly.selection.EnabledControllers;
import dev.ballast.assembly.selection.LaterControllers;
import dev.ballast.assembly.selection.StockFlag;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The Ballast that would be started.
 *
 * @param flags all that it would be given
 * @param borrowed the names of those that come from the stock manager's pod
 * @param enabled what they select
 */
record Plan(
    GivenFlags flags, Set<String> borrowed, EnabledControllers enabled, StockManager stock) {
  /** With no flag of a manager, the plan is the drop-in, which keeps the stock manager's flags. */
  static Plan of(GivenFlags given, StockManager stock, List<LoadedModule> modules) {
    boolean bare =
        given.texts().keySet().stream()
            .allMatch(name -> CoreFlags.SHARED.stream().anyMatch(flag -> flag.name().equals(name)));
    GivenFlags flags = bare ? given.withDefault(CoreFlags.DROP_IN, "true") : given;
    Set<String> borrowed = new HashSet<>();
    if (flags.get(CoreFlags.DROP_IN) && !stock.pods().isEmpty()) {
      for (var flag : stock.pods().getFirst().flags().texts().entrySet()) {
        if (!flags.texts().containsKey(flag.getKey())) {
          flags = flags.withDefault(Flag.text(flag.getKey(), "", ""), flag.getValue());
          borrowed.add(flag.getKey());
        }
      }
    }
    boolean withLater = LaterControllers.byFlags(flags).orElse(stock.lease() == LeaseState.ABSENT);
    return new Plan(flags, borrowed, EnabledControllers.of(flags, modules, withLater), stock);
  }

  boolean replacesStock() {
    return ElectionFlags.replacesStock(flags);
  }

  /** Whether it would be started from the stock manager's pod, and so as that one's user. */
  boolean takesStockPod() {
    return flags.get(CoreFlags.DROP_IN) && !stock.pods().isEmpty();
  }

  /** The flags of each stock manager, as far as they are known or stated, and else assumed. */
  List<GivenFlags> stockFlags(Optional<String> statedControllers) {
    if (stock.pods().isEmpty()
        && !replacesStock()
        && !stock.runs()
        && statedControllers.isEmpty()) {
      return List.of();
    }
    String assumed =
        String.join(
            ",", StockFlag.assumed(flags.get(CoreFlags.CONTROLLERS), enabled).present().items());
    List<GivenFlags> known =
        stock.pods().isEmpty()
            ? List.of(flags.with(CoreFlags.CONTROLLERS, assumed))
            : stock.pods().stream().map(MirrorPod::flags).toList();
    return known.stream()
        .map(it -> statedControllers.map(value -> it.with(CoreFlags.CONTROLLERS, value)).orElse(it))
        .toList();
  }

  String describe() {
    if (takesStockPod()) {
      return "Ballast in place of kube-controller-manager, with the flags of pod "
          + stock.pods().getFirst().name();
    }
    if (replacesStock()) {
      return "Ballast in place of kube-controller-manager";
    }
    return stock.runs() ? "Ballast beside kube-controller-manager" : "Ballast as the only manager";
  }
}
