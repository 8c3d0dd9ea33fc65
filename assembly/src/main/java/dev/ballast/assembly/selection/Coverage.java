package dev.ballast.assembly.selection;

import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.Selection;
import dev.ballast.assembly.selection.UpstreamController.Support;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which of upstream's controllers would not have exactly one manager.
 *
 * @param twice those that both managers would run
 * @param nowhere those that neither would
 */
public record Coverage(List<String> twice, List<String> nowhere) {
  /** For a Ballast that takes the place of stock managers with these flags. */
  public static Coverage replacing(List<GivenFlags> stock, EnabledControllers ballast) {
    return new Coverage(
        List.of(),
        names(
            it -> !ballast.runs(it) && stock.stream().anyMatch(flags -> runs(it, flags, ballast))));
  }

  /**
   * For a Ballast beside stock managers, any of which may lead. A controller that Ballast's own
   * flags turn off by name is meant to be off.
   */
  public static Coverage beside(
      List<GivenFlags> stock, GivenFlags own, EnabledControllers ballast) {
    Selection selection = own.get(CoreFlags.CONTROLLERS);
    Predicate<UpstreamController> wanted =
        it ->
            it.isNeeded()
                && (it.isIn(selection)
                    || (it.onByDefault()
                        && Collections.disjoint(selection.mentioned(), it.names())))
                && Stream.concat(Stream.of(own), stock.stream())
                    .anyMatch(flags -> hasWork(it, flags, ballast));
    return new Coverage(
        names(it -> ballast.runs(it) && stock.stream().anyMatch(flags -> runs(it, flags, ballast))),
        names(
            wanted.and(it ->
                !ballast.runs(it)
                    && (stock.isEmpty()
                        || !stock.stream().allMatch(flags -> runs(it, flags, ballast))))));
  }

  private static boolean runs(UpstreamController it, GivenFlags stock, EnabledControllers ballast) {
    return it.isIn(stock.get(CoreFlags.CONTROLLERS)) && hasWork(it, stock, ballast);
  }

  /** The same flags make both managers skip a controller, so Ballast's module knows for both. */
  private static boolean hasWork(
      UpstreamController it, GivenFlags flags, EnabledControllers ballast) {
    return it.support() != Support.CLOUD
        && (it.gate().isEmpty() || FeatureGates.isOn(it.gate(), flags))
        && ballast.entries().stream()
            .filter(entry -> entry.name().equals(it.name()))
            .allMatch(entry -> entry.module().entry().skipped(entry.name(), flags).isEmpty());
  }

  private static List<String> names(Predicate<UpstreamController> test) {
    return UpstreamController.ALL.stream().filter(test).map(UpstreamController::name).toList();
  }
}
