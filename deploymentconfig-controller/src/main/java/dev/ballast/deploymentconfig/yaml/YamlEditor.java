package dev.ballast.deploymentconfig.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.command.Manifests;
import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.yaml.Node.Alias;
import dev.ballast.deploymentconfig.yaml.Node.Entry;
import dev.ballast.deploymentconfig.yaml.Node.Mapping;
import dev.ballast.deploymentconfig.yaml.Node.Scalar;
import dev.ballast.deploymentconfig.yaml.Node.Sequence;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.error.YAMLException;

/**
 * Gives a text's documents new values with the smallest change that it can find.
 *
 * <p>A library's emitter keeps comments, but indents, quotes and folds in its own way. So the
 * parser only says where each value stands, and the text around those that change is copied. An
 * alias stays for as long as its anchor's new value is the right one. The result is read again, and
 * is returned only if it means what was asked for.
 */
public final class YamlEditor {
  private static final String CANNOT_EDIT =
      "its layout cannot be edited safely: convert it without --in-place, to standard output";

  private final String text;

  /** The anchors so far that are still in the document, with their new values. */
  private final Map<String, Json> anchors = new HashMap<>();

  private final Map<String, String> moves;

  /** The comments of moved fields, until the entry of their new name takes them. */
  private final Map<String, List<String>> moving = new HashMap<>();

  private YamlEditor(String text, Map<String, String> moves) {
    this.moves = moves;
    this.text = text;
  }

  /**
   * Edits {@code text}, whose documents are {@code before}, so that they are {@code after}.
   *
   * @param moves the new key of each that moves to an enclosing mapping, for its comments to follow
   * @throws IllegalArgumentException if it cannot
   */
  public static String edit(
      String text, List<Json> before, List<Json> after, Map<String, String> moves) {
    var edited = new StringBuilder();
    try {
      List<Node> roots = Outline.documents(text);
      int copied = 0;
      for (int i = 0; i < Math.min(roots.size(), before.size()); i++) {
        Node root = roots.get(i);
        if (!before.get(i).equals(after.get(i))) {
          edited.append(text, copied, root.start());
          edited.append(
              new YamlEditor(text, moves)
                  .value(root, before.get(i), after.get(i), Layout.ROOT, true));
          copied = root.end();
        }
      }
      edited.append(text, copied, text.length());
      if (read(edited.toString()).equals(after)) {
        return edited.toString();
      }
    } catch (YAMLException | IllegalArgumentException e) {
      throw new IllegalArgumentException(CANNOT_EDIT, e);
    }
    throw new IllegalArgumentException(CANNOT_EDIT);
  }

  private String value(Node node, Json before, Json after, Layout outer, boolean direct) {
    if (!canBecome(node, before, after)) {
      return outer.inline(after);
    }
    String edited =
        switch (node) {
          case Alias alias ->
              after.equals(anchors.get(alias.name())) ? source(alias) : outer.inline(after);
          case Scalar scalar ->
              before.equals(after) ? source(scalar) : scalar(scalar, after, outer);
          case Sequence sequence -> sequence(sequence, before.list(), after.list(), outer);
          case Mapping mapping ->
              mapping.entries().isEmpty()
                  ? source(mapping)
                  : mapping(mapping, before, after, outer.of(mapping, text, direct));
        };
    if (node.anchor() != null) {
      anchors.put(node.anchor(), after);
    }
    return edited;
  }

  /** Whether the node can take its new value where it stands. */
  private boolean canBecome(Node node, Json before, Json after) {
    boolean scalar = !(after.plain() instanceof Map || after.plain() instanceof List);
    return switch (node) {
      case Alias alias -> scalar || after.equals(anchors.get(alias.name()));
      case Scalar it -> before.equals(after) || (scalar && before.exists() && !it.isBlock());
      case Sequence it -> after.plain() instanceof List<?> all && all.size() == it.items().size();
      case Mapping it ->
          after.plain() instanceof Map<?, ?> all && all.isEmpty() == it.entries().isEmpty();
    };
  }

  private static String scalar(Scalar old, Json value, Layout layout) {
    String anchor = old.anchor() == null ? "" : "&" + old.anchor() + " ";
    if (!(value.plain() instanceof String string) || string.contains("\n")) {
      return anchor + value;
    }
    return anchor
        + switch (old.style()) {
          case DOUBLE_QUOTED -> value.toString();
          case SINGLE_QUOTED -> "'" + string.replace("'", "''") + "'";
          default -> layout.inline(value);
        };
  }

  private String sequence(Sequence sequence, List<Json> before, List<Json> after, Layout layout) {
    var edited = new StringBuilder();
    int copied = sequence.start();
    for (int i = 0; i < after.size(); i++) {
      Node item = sequence.items().get(i);
      edited.append(text, copied, item.start());
      edited.append(value(item, before.get(i), after.get(i), layout, false));
      copied = item.end();
    }
    return edited.append(text, copied, sequence.end()).toString();
  }

  private String mapping(Mapping mapping, Json before, Json after, Layout layout) {
    List<Entry> entries = mapping.entries();
    Map<String, Json> had = before.fields();
    Map<String, Json> wanted = after.fields();
    List<String> keys = entries.stream().map(it -> key(it, had)).toList();
    Map<String, Json> missing = new LinkedHashMap<>(wanted);
    keys.forEach(missing::remove);

    var edited = new Entries(layout);
    int copied = entries.getFirst().start();
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      String gap = i == 0 ? layout.separator() : text.substring(copied, entry.start());
      copied = entry.end();
      if (entry.isMerge()) {
        merge(entry, gap, wanted, missing, edited);
        continue;
      }
      Json old = before.at(keys.get(i));
      String key = wanted.containsKey(keys.get(i)) ? keys.get(i) : heir(old, missing).orElse(null);
      String moved = moves.get(keys.get(i));
      if (key == null && moved != null && layout.isBlock()) {
        moving.put(
            moved,
            Stream.concat(Comments.in(gap).stream(), Comments.in(entry, text).stream()).toList());
      } else if (key == null) {
        edited.drop(gap, Comments.in(entry, text));
      } else {
        missing.remove(key);
        String written =
            key.equals(keys.get(i)) ? source(entry.key()) : layout.inline(Json.of(key));
        edited.keep(gap, key, entry(entry, written, old, after.at(key), layout));
      }
    }
    edited.add(missing, wanted.keySet(), moving);
    return text.substring(mapping.start(), entries.getFirst().start())
        + edited.text()
        + text.substring(copied, mapping.end());
  }

  /** Keeps {@code <<} unless it would bring in a key that is not wanted. */
  private void merge(
      Entry entry,
      String gap,
      Map<String, Json> wanted,
      Map<String, Json> missing,
      Entries edited) {
    List<Node> sources = entry.value() instanceof Sequence it ? it.items() : List.of(entry.value());
    List<Json> known =
        sources.reversed().stream()
            .map(source -> source instanceof Alias alias ? anchors.get(alias.name()) : null)
            .filter(Objects::nonNull)
            .toList();
    Map<String, Json> inherited = new HashMap<>();
    known.forEach(it -> inherited.putAll(it.fields()));
    if (known.size() == sources.size() && wanted.keySet().containsAll(inherited.keySet())) {
      inherited.forEach(missing::remove);
      edited.keep(gap, Entries.MERGE, text.substring(entry.start(), entry.end()));
    } else {
      edited.drop(gap, Comments.in(entry, text));
    }
  }

  private String entry(Entry entry, String key, Json before, Json after, Layout layout) {
    Node value = entry.value();
    Optional<String> wrapper = wrapper(before, after);
    if (wrapper.isPresent()) {
      String inner = layout.inline(Json.of(wrapper.get()));
      String moved = entry(entry, inner, before, after.at(wrapper.get()), layout);
      return layout.holding(key, Stream.of(moved.replaceAll("(\\R)(?=.)", "$1" + layout.step())));
    }
    String tail = text.substring(value.end(), entry.end());
    if (canBecome(value, before, after)) {
      return key
          + text.substring(entry.key().end(), value.start())
          + value(value, before, after, layout, true)
          + tail;
    }
    List<String> lines = new ArrayList<>(Comments.in(entry, text));
    lines.add(
        value instanceof Alias alias && layout.isBlock() && isExtendedBy(alias, after)
            ? layout.holding(key, extension(alias, after, layout.nested()))
            : layout.entry(keyNamed(key), after));
    return String.join(layout.newline() + layout.indent(), lines);
  }

  private boolean isExtendedBy(Alias alias, Json after) {
    Json anchored = anchors.get(alias.name());
    return anchored != null
        && anchored.plain() instanceof Map<?, ?> some
        && after.plain() instanceof Map<?, ?> all
        && all.entrySet().containsAll(some.entrySet());
  }

  private Stream<String> extension(Alias alias, Json after, Layout layout) {
    Map<String, Json> inherited = anchors.getOrDefault(alias.name(), Json.EMPTY).fields();
    return Stream.concat(
        Stream.of(Entries.MERGE + ": " + source(alias)),
        after.fields().entrySet().stream()
            .filter(it -> !inherited.containsKey(it.getKey()))
            .map(it -> layout.entry(it.getKey(), it.getValue())));
  }

  /** The new key that a removed one was renamed to, as rollingParams is to rollingUpdate. */
  private static Optional<String> heir(Json old, Map<String, Json> missing) {
    return missing.entrySet().stream()
        .filter(it ->
            old.plain() instanceof Map<?, ?> one
                && it.getValue().plain() instanceof Map<?, ?> other
                && !Collections.disjoint(one.keySet(), other.keySet()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** The new key that a mapping has moved under, as a selector does under matchLabels. */
  private static Optional<String> wrapper(Json before, Json after) {
    return after.plain() instanceof Map<?, ?> only && only.size() == 1
        ? heir(before, after.fields()).filter(key -> !before.at(key).exists())
        : Optional.empty();
  }

  /** Most keys are their own text, but {@code on} is read as "true". */
  private String key(Entry entry, Map<String, Json> fields) {
    if (entry.isMerge()) {
      return Entries.MERGE;
    }
    return entry.key() instanceof Scalar it && fields.containsKey(it.value())
        ? it.value()
        : keyNamed(source(entry.key()));
  }

  private static String keyNamed(String written) {
    String entry = written.startsWith("\"") ? "{" + written + ": 0}" : written + ": 0";
    return read(entry).getFirst().fields().keySet().iterator().next();
  }

  private String source(Node node) {
    return text.substring(node.start(), node.end());
  }

  private static List<Json> read(String text) {
    try {
      return Manifests.read(new ByteArrayInputStream(text.getBytes(UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
