package dev.ballast.deploymentconfig.yaml;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;

/** Where a value stands in the text. Its span includes its anchor and its tag. */
sealed interface Node {
  int start();

  int end();

  default @Nullable String anchor() {
    return null;
  }

  record Scalar(int start, int end, @Nullable String anchor, String value, ScalarStyle style)
      implements Node {
    boolean isBlock() {
      return style == ScalarStyle.LITERAL || style == ScalarStyle.FOLDED;
    }
  }

  record Alias(int start, int end, String name) implements Node {}

  record Sequence(int start, int end, @Nullable String anchor, List<Node> items) implements Node {}

  record Mapping(int start, int end, @Nullable String anchor, boolean flow, List<Entry> entries)
      implements Node {}

  /** In block style an entry ends with its last line, and so holds the comment there. */
  record Entry(Node key, Node value, int end) {
    int start() {
      return key.start();
    }

    boolean isMerge() {
      return key instanceof Scalar it && it.style() == ScalarStyle.PLAIN && it.value().equals("<<");
    }
  }
}
