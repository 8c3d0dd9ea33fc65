package dev.ballast.assembly.selection;

import dev.ballast.assembly.flags.Selection;
import dev.ballast.assembly.flags.Selection.Choice;
import dev.ballast.assembly.text.Table;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A controller of kube-controller-manager 1.34.
 *
 * @param names its name, and then its alias if it has one
 * @param onByDefault whether {@code *} includes it
 * @param support what Ballast makes of it
 * @param gate the feature gate without which the stock manager skips it; or empty
 */
record UpstreamController(List<String> names, boolean onByDefault, Support support, String gate) {
  enum Support {
    /** Every release of Ballast has it. */
    FIRST,
    /** It came after the first release: see {@link LaterControllers}. */
    LATER,
    /** It belongs to a cloud provider's manager, and the stock manager skips it too. */
    CLOUD,
    /** The stock manager does not run it by default, and Ballast does not have it. */
    LACKING
  }

  static final List<UpstreamController> ALL =
      Table.read(UpstreamController.class, "upstream-controllers.txt").stream()
          .map(UpstreamController::read)
          .toList();

  private static final Map<String, UpstreamController> BY_NAME =
      ALL.stream().collect(Collectors.toMap(UpstreamController::name, it -> it));

  private static UpstreamController read(List<String> row) {
    String[] support = row.get(2).split(":", 2);
    return new UpstreamController(
        Stream.concat(Stream.of(row.getFirst()), row.stream().skip(3)).toList(),
        row.get(1).equals("on"),
        Support.valueOf(support[0].toUpperCase(Locale.ROOT)),
        support.length == 2 ? support[1] : "");
  }

  static Optional<UpstreamController> named(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  static List<String> allNames() {
    return ALL.stream().flatMap(it -> it.names.stream()).toList();
  }

  String name() {
    return names.getFirst();
  }

  /** Whether the stock manager selects it, given this {@code --controllers}. */
  boolean isIn(Selection selection) {
    Choice choice = selection.of(names);
    return choice == Choice.NAMED || (choice == Choice.BY_STAR && onByDefault);
  }

  /** Whether it has work to do in a cluster with the default gates. */
  boolean isNeeded() {
    return support == Support.FIRST || support == Support.LATER;
  }
}
