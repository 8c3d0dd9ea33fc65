package dev.ballast.deploymentconfig.yaml;

import static java.util.stream.Collectors.joining;

import dev.ballast.api.command.Manifests;
import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.yaml.Node.Entry;
import dev.ballast.deploymentconfig.yaml.Node.Mapping;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How one mapping is written, so that new entries can look like their neighbours.
 *
 * @param indent what stands before each key
 * @param step what one more level adds to it
 * @param colon what stands between a key and its value, in flow style
 * @param json whether keys and strings are in double quotes
 */
record Layout(Form form, String newline, String indent, String step, String colon, boolean json) {
  static final Layout ROOT = new Layout(Form.BLOCK, "\n", "", "  ", ": ", false);

  private static final Pattern COLON = Pattern.compile(" ?: ?");
  private static final Pattern FLOW_SYNTAX = Pattern.compile("[,\\[\\]{}:?]");

  enum Form {
    BLOCK,
    FLOW_ON_LINES,
    FLOW_IN_LINE
  }

  /** The layout of a mapping inside this one. Only a direct child shows how wide a step is. */
  Layout of(Mapping mapping, String text, boolean direct) {
    Entry first = mapping.entries().getFirst();
    int lineStart = first.start();
    while (lineStart > 0 && "\r\n".indexOf(text.charAt(lineStart - 1)) < 0) {
      lineStart--;
    }
    String margin = text.substring(lineStart, first.start());
    String own = margin.isBlank() ? margin : " ".repeat(margin.length());
    String between = text.substring(first.key().end(), first.value().start());
    int lineEnd = Outline.lineEnd(text, first.start());
    return new Layout(
        !mapping.flow() ? Form.BLOCK : margin.isBlank() ? Form.FLOW_ON_LINES : Form.FLOW_IN_LINE,
        text.startsWith("\r\n", lineEnd)
            ? "\r\n"
            : lineEnd < text.length() ? text.substring(lineEnd, lineEnd + 1) : newline,
        own,
        direct && own.length() > indent.length() ? own.substring(indent.length()) : step,
        COLON.matcher(between).matches() ? between : ": ",
        mapping.flow() && text.charAt(first.start()) == '"');
  }

  boolean isBlock() {
    return form == Form.BLOCK;
  }

  String lineBreak() {
    return form == Form.FLOW_IN_LINE ? "" : newline + indent;
  }

  /** What stands between two entries. */
  String separator() {
    return switch (form) {
      case BLOCK -> lineBreak();
      case FLOW_ON_LINES -> "," + lineBreak();
      case FLOW_IN_LINE -> colon.endsWith(" ") ? ", " : ",";
    };
  }

  Layout nested() {
    return indented(step);
  }

  String entry(String key, Json value) {
    if (isBlock() && value.plain() instanceof Map<?, ?> fields && !fields.isEmpty()) {
      return holding(scalar(Json.of(key)), nested().entries(value));
    }
    if (isBlock() && value.plain() instanceof List<?> items && !items.isEmpty()) {
      return scalar(Json.of(key))
          + ":"
          + value.list().stream().map(it -> lineBreak() + "- " + item(it)).collect(joining());
    }
    return scalar(Json.of(key)) + (isBlock() ? ": " : colon) + inline(value);
  }

  /** An entry whose value is a mapping of {@code entries}, which are laid out one level deeper. */
  String holding(String key, Stream<String> entries) {
    return isBlock()
        ? key + ":" + entries.map(it -> nested().lineBreak() + it).collect(joining())
        : key + colon + enclosed("{", entries, "}");
  }

  /** A value that can stand wherever a scalar can. */
  String inline(Json value) {
    Layout flow = isBlock() ? new Layout(Form.FLOW_IN_LINE, newline, "", "", ": ", false) : this;
    return switch (value.plain()) {
      case Map<?, ?> _ -> flow.enclosed("{", flow.nested().entries(value), "}");
      case List<?> _ -> flow.enclosed("[", value.list().stream().map(flow.nested()::inline), "]");
      case null, default -> scalar(value);
    };
  }

  private Stream<String> entries(Json mapping) {
    return mapping.fields().entrySet().stream().map(it -> entry(it.getKey(), it.getValue()));
  }

  private String item(Json value) {
    Layout inside = indented("  ");
    return value.plain() instanceof Map<?, ?> fields && !fields.isEmpty()
        ? inside.entries(value).collect(joining(inside.separator()))
        : inline(value);
  }

  private String enclosed(String open, Stream<String> members, String close) {
    String inside = members.collect(joining(nested().separator()));
    return open + (inside.isEmpty() ? "" : nested().lineBreak() + inside + lineBreak()) + close;
  }

  private String scalar(Json value) {
    if (json || !(value.plain() instanceof String text)) {
      return value.toString();
    }
    String printed = Manifests.print(List.of(Json.of(List.of(text)))).substring(2).strip();
    return printed.contains("\n") || (!isBlock() && FLOW_SYNTAX.matcher(text).find())
        ? value.toString()
        : printed;
  }

  private Layout indented(String more) {
    return new Layout(form, newline, indent + more, step, colon, json);
  }
}
