package dev.ballast.deploymentconfig.yaml;

import dev.ballast.api.object.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The text of one mapping's entries while they are kept, dropped and added. */
final class Entries {
  static final String MERGE = "<<";

  /** An entry with what stood before it; or, with no key, the comments of one that is gone. */
  private record Piece(String gap, @Nullable String key, String text) {}

  private final Layout layout;
  private final List<Piece> pieces = new ArrayList<>();

  Entries(Layout layout) {
    this.layout = layout;
  }

  void keep(String gap, String key, String text) {
    pieces.add(new Piece(gap, key, text));
  }

  /** The comments above the entry stay, and those inside it get lines of their own. */
  void drop(String gap, List<String> inside) {
    var left = new StringBuilder();
    if (layout.isBlock()) {
      left.append(gap.replaceFirst("\\R *\\z", ""));
      inside.forEach(comment -> left.append(layout.lineBreak()).append(comment));
    } else {
      left.append(onLines(Comments.in(gap))).append(onLines(inside));
    }
    pieces.add(new Piece("", null, left.toString()));
  }

  /**
   * Puts each new entry after the one that precedes it in {@code order}, and takes its comments.
   */
  void add(Map<String, Json> entries, Set<String> order, Map<String, List<String>> comments) {
    if (entries.isEmpty()) {
      return;
    }
    // Some parsers let a merge override what stands before it.
    boolean merges = indexOf(MERGE) >= 0;
    int next = merges ? pieces.size() : 0;
    for (String key : order) {
      Json value = entries.get(key);
      if (value != null) {
        List<String> lines = new ArrayList<>(comments.getOrDefault(key, List.of()));
        comments.remove(key);
        lines.add(layout.entry(key, value));
        pieces.add(
            next++,
            new Piece(
                layout.separator(), key, String.join(layout.newline() + layout.indent(), lines)));
      } else if (!merges) {
        next = indexOf(key) + 1;
      }
    }
  }

  /** From the first key to the end of the last entry. */
  String text() {
    var text = new StringBuilder();
    boolean first = true;
    for (Piece piece : pieces) {
      boolean opening = first && piece.key() != null;
      text.append(opening && !layout.isBlock() ? onLines(Comments.in(piece.gap())) : piece.gap());
      text.append(piece.text());
      first &= !opening;
    }
    return text.toString().stripLeading();
  }

  private String onLines(List<String> comments) {
    var text = new StringBuilder();
    comments.forEach(it -> text.append(' ').append(it).append(layout.newline() + layout.indent()));
    return text.toString();
  }

  private int indexOf(String key) {
    return pieces.stream().map(Piece::key).toList().indexOf(key);
  }
}
