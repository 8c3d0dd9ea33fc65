package dev.ballast.api;

import dev.ballast.api.client.Reader;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A module's entry point: a public class with a no-argument constructor, named by the bundle's
 * {@code Ballast-Module} manifest header. Its methods only describe the module; but for {@link
 * #check} and {@link #unsupported}, they do no I/O.
 */
public interface ControllerModule {
  /** The controllers that {@code --controllers} can select. */
  List<Controller<?>> controllers();

  /**
   * Why the flags switch off one of this module's controllers although {@code --controllers}
   * selects it, such as "--allocate-node-cidrs is not set". It then opens no watch and gets no
   * RBAC.
   *
   * @param controller its {@linkplain Controller#name name}
   */
  default Optional<String> skipped(String controller, Flags flags) {
    return Optional.empty();
  }

  /**
   * Refuses flags with which one of this module's controllers cannot work, by throwing {@link
   * IllegalArgumentException} with a line for the operator. It is called before the controller
   * starts, on a standby too and by no command, so it may read the files that the flags name.
   *
   * @param controller its {@linkplain Controller#name name}
   */
  default void check(String controller, Flags flags) {}

  /**
   * What a cluster uses that one of this module's controllers does not do, each as a line that
   * names the object, the feature and the way out. {@code ballast preflight} asks for each
   * controller that would run, and any line makes its verdict "do not".
   *
   * @param controller its {@linkplain Controller#name name}
   * @param reader may list, but perhaps not get
   */
  default List<String> unsupported(String controller, Reader reader, Flags flags) {
    return List.of();
  }

  /**
   * Lines for the log of a starting manager. Every module is asked, even if none of its own
   * controllers runs.
   *
   * @param running the names of the controllers that run in this process, from any module
   */
  default List<String> notes(Set<String> running, Flags flags) {
    return List.of();
  }

  /** The gates that its controllers obey. Setting any other gets a warning. */
  default List<FeatureGate> featureGates() {
    return List.of();
  }

  /** Subcommands of {@code ballast}, as objects annotated with picocli's {@code @Command}. */
  default List<Object> commands(Session session) {
    return List.of();
  }

  /** What {@code ballast explain} can say about this module's kinds. */
  default List<Explainer> explainers() {
    return List.of();
  }

  /** Objects that must be installed with the module. Its CRDs are never removed with the rest. */
  default List<Json> manifests() {
    return List.of();
  }
}
