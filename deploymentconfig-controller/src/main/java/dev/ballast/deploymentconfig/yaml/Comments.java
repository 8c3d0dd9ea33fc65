package dev.ballast.deploymentconfig.yaml;

import dev.ballast.deploymentconfig.yaml.Node.Entry;
import dev.ballast.deploymentconfig.yaml.Node.Mapping;
import dev.ballast.deploymentconfig.yaml.Node.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the comments inside an entry, so that they can outlive it. */
final class Comments {
  private static final Pattern COMMENT = Pattern.compile("#.*");

  private Comments() {}

  static List<String> in(Entry entry, String text) {
    List<String> comments = new ArrayList<>();
    int from = entry.start();
    for (Node leaf : leaves(entry).toList()) {
      comments.addAll(in(text.substring(from, leaf.start())));
      from = leaf.end();
    }
    comments.addAll(in(text.substring(from, entry.end())));
    return comments;
  }

  /** The comments of a text that holds no scalar. */
  static List<String> in(String gap) {
    return COMMENT.matcher(gap).results().map(it -> it.group()).toList();
  }

  private static Stream<Node> leaves(Entry entry) {
    return Stream.of(entry.key(), entry.value()).flatMap(Comments::leaves);
  }

  private static Stream<Node> leaves(Node node) {
    return switch (node) {
      case Mapping mapping -> mapping.entries().stream().flatMap(Comments::leaves);
      case Sequence sequence -> sequence.items().stream().flatMap(Comments::leaves);
      default -> Stream.of(node);
    };
  }
}
