package dev.ballast.it.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Reconciler;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

/** A controller that hands its term to the test, and by default does nothing else. */
final class Probe implements ControllerModule {
  private final AtomicReference<Term> term = new AtomicReference<>();
  private final List<Kind<?>> kinds;
  private Consumer<Controller.Builder<Key>> more = _ -> {};
  private Function<Term, Reconciler<Key>> wiring = _ -> _ -> Result.done();

  Probe(Kind<?>... kinds) {
    this.kinds = List.of(kinds);
  }

  Probe declaring(Consumer<Controller.Builder<Key>> more) {
    this.more = more;
    return this;
  }

  Probe running(Function<Term, Reconciler<Key>> wiring) {
    this.wiring = wiring;
    return this;
  }

  Term term() {
    return term.get();
  }

  @Override
  public List<Controller<?>> controllers() {
    var declaration = Controller.keyed("probe");
    kinds.forEach(
        kind -> declaration.watches(kind).may(kind, "create", "update", "patch", "delete"));
    more.accept(declaration);
    return List.of(
        declaration.runs(given -> {
          term.set(given);
          return wiring.apply(given);
        }));
  }
}
