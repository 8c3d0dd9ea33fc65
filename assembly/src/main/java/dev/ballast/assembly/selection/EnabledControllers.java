package dev.ballast.assembly.selection;

import dev.ballast.api.Controller;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.Selection.Choice;
import dev.ballast.assembly.modules.LoadedModule;
import dev.ballast.assembly.selection.UpstreamController.Support;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the flags make of each controller of some modules.
 *
 * @param entries one for each controller, selected or not
 */
public record EnabledControllers(List<Entry> entries) {
  /** Whether a controller runs. */
  public enum State {
    ON,
    /** {@code --controllers} leaves it out. */
    OFF,
    /** Its module's own flags switch it off. */
    SKIPPED,
    /** It is selected, but left to the stock manager: see {@link LaterControllers}. */
    HELD_BACK
  }

  /**
   * One controller.
   *
   * @param named whether it was selected by name, and not by {@code *}
   * @param reason why it is skipped; otherwise empty
   */
  public record Entry(
      LoadedModule module, Controller<?> controller, State state, boolean named, String reason) {
    public String name() {
      return controller.name();
    }

    /** Whether Ballast's first release lacked it. A third party's module was never held back. */
    public boolean isLater() {
      return EnabledControllers.isLater(module, controller);
    }

    /** Whether kube-controller-manager has a controller of this name. */
    public boolean isUpstream() {
      return UpstreamController.named(name()).isPresent();
    }

    /** Every name that selects it. */
    public List<String> names() {
      return namesOf(controller);
    }
  }

  /** Decides. Unless {@code withLater}, {@code --controllers} selects what it first did. */
  public static EnabledControllers of(
      GivenFlags flags, List<LoadedModule> modules, boolean withLater) {
    List<Entry> entries = new ArrayList<>();
    for (LoadedModule module : modules) {
      module.controllers().forEach(it -> entries.add(decide(flags, module, it, withLater)));
    }
    return new EnabledControllers(List.copyOf(entries));
  }

  private static Entry decide(
      GivenFlags flags, LoadedModule module, Controller<?> controller, boolean withLater) {
    Choice choice = flags.get(CoreFlags.CONTROLLERS).of(namesOf(controller));
    boolean named = choice == Choice.NAMED;
    boolean inStar =
        UpstreamController.named(controller.name())
            .map(UpstreamController::onByDefault)
            .orElse(true);
    if (!named && !(choice == Choice.BY_STAR && inStar)) {
      return new Entry(module, controller, State.OFF, false, "");
    }
    if (!withLater && isLater(module, controller)) {
      return new Entry(module, controller, State.HELD_BACK, named, "");
    }
    boolean isExtra = module.builtIn() && UpstreamController.named(controller.name()).isEmpty();
    Optional<String> skipped =
        isExtra && !named && flags.get(CoreFlags.DROP_IN)
            ? Optional.of("kube-controller-manager's * lacks it; name it in --controllers")
            : module.entry().skipped(controller.name(), flags);
    return new Entry(
        module,
        controller,
        skipped.isEmpty() ? State.ON : State.SKIPPED,
        named,
        skipped.orElse(""));
  }

  private static boolean isLater(LoadedModule module, Controller<?> controller) {
    return module.builtIn()
        && UpstreamController.named(controller.name())
            .filter(it -> it.support() == Support.LATER)
            .isPresent();
  }

  private static List<String> namesOf(Controller<?> controller) {
    List<String> names = new ArrayList<>(List.of(controller.name()));
    names.addAll(controller.aliases());
    UpstreamController.named(controller.name()).ifPresent(it -> names.addAll(it.names()));
    return names.stream().distinct().toList();
  }

  /** The entries that have this state. */
  public List<Entry> in(State state) {
    return entries.stream().filter(entry -> entry.state == state).toList();
  }

  /** The names of the controllers that have this state. */
  public List<String> names(State state) {
    return in(state).stream().map(Entry::name).toList();
  }

  /** The controllers that run. */
  public List<Controller<?>> running() {
    return in(State.ON).stream().<Controller<?>>map(Entry::controller).toList();
  }

  /** The modules of which some controller runs. */
  public List<LoadedModule> modules() {
    return in(State.ON).stream().map(Entry::module).distinct().toList();
  }

  /** The controllers whose flags count as Ballast's. A later one's do only if it is selected. */
  public List<Controller<?>> withFlags() {
    return entries.stream()
        .filter(it -> !it.isLater() || it.state == State.ON || it.state == State.SKIPPED)
        .<Controller<?>>map(Entry::controller)
        .toList();
  }

  /** Whether some controller here runs under the upstream one's name. */
  boolean runs(UpstreamController upstream) {
    return in(State.ON).stream().anyMatch(entry -> entry.names().contains(upstream.name()));
  }

  /** Whether some module has it, selected or not. */
  boolean has(UpstreamController upstream) {
    return entries.stream().anyMatch(entry -> entry.names().contains(upstream.name()));
  }
}
