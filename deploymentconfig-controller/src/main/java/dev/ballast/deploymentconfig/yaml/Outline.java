package dev.ballast.deploymentconfig.yaml;

import dev.ballast.deploymentconfig.yaml.Node.Alias;
import dev.ballast.deploymentconfig.yaml.Node.Entry;
import dev.ballast.deploymentconfig.yaml.Node.Mapping;
import dev.ballast.deploymentconfig.yaml.Node.Scalar;
import dev.ballast.deploymentconfig.yaml.Node.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Finds the nodes of a text. It reads the parser's events, because SnakeYAML's own tree forgets
 * where an alias stood.
 */
final class Outline {
  private static final Pattern NULL = Pattern.compile("|~|null|Null|NULL");
  private static final Pattern OBJECT_START = Pattern.compile("\\s*+\\{");

  private final String text;
  private final Parser parser;

  // Marks count code points, and strings count chars. This is the last place known in both.
  private int codePoints;
  private int chars;

  private Outline(String text, int from) {
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    this.text = text;
    this.chars = from;
    String rest = text.substring(from);

    if (OBJECT_START.matcher(rest).lookingAt()) {
      // The parser knows neither JSON's tabs nor its escaped slashes. These stand-ins are as long.
      rest = rest.replace('\t', ' ').replace("\\/", "\\0");
    }
    this.parser = new ParserImpl(new StreamReader(rest), options);
  }

  /** The root of each document that is not empty. */
  static List<Node> documents(String text) {
    List<Node> roots = new ArrayList<>();
    var outline = new Outline(text, 0);
    while (!outline.parser.checkEvent(Event.ID.StreamEnd)) {
      if (outline.parser.getEvent().is(Event.ID.DocumentStart)) {
        Node root = outline.node();
        if (!(root instanceof Scalar it
            && it.style() == ScalarStyle.PLAIN
            && NULL.matcher(it.value()).matches())) {
          roots.add(root);
        }
        // JSON objects follow one another with nothing between them.
        if (OBJECT_START.matcher(text).region(root.end(), text.length()).lookingAt()) {
          outline = new Outline(text, root.end());
        }
      }
    }
    return roots;
  }

  static int lineEnd(String text, int from) {
    int end = from;
    while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
      end++;
    }
    return end;
  }

  private Node node() {
    Event event = parser.getEvent();
    int start = offset(event.getStartMark());
    return switch (event) {
      case AliasEvent alias -> new Alias(start, offset(alias.getEndMark()), alias.getAnchor());
      case SequenceStartEvent sequence -> sequence(start, sequence);
      case MappingStartEvent mapping -> mapping(start, mapping);
      default -> scalar(start, (ScalarEvent) event);
    };
  }

  private Scalar scalar(int start, ScalarEvent event) {
    // A block scalar's mark lies past the blank lines that follow it.
    int length = text.substring(start, offset(event.getEndMark())).stripTrailing().length();
    return new Scalar(
        start, start + length, event.getAnchor(), event.getValue(), event.getScalarStyle());
  }

  private Sequence sequence(int start, SequenceStartEvent event) {
    List<Node> items = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      items.add(node());
    }
    int closed = offset(parser.getEvent().getEndMark());
    return new Sequence(
        start, event.isFlow() ? closed : items.getLast().end(), event.getAnchor(), items);
  }

  private Mapping mapping(int start, MappingStartEvent event) {
    List<Entry> entries = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.MappingEnd)) {
      Node key = node();
      Node value = node();
      entries.add(new Entry(key, value, event.isFlow() ? value.end() : lineEnd(text, value.end())));
    }
    int closed = offset(parser.getEvent().getEndMark());
    int end = event.isFlow() ? closed : entries.getLast().end();
    return new Mapping(start, end, event.getAnchor(), event.isFlow(), entries);
  }

  private int offset(Mark mark) {
    chars = text.offsetByCodePoints(chars, mark.getIndex() - codePoints);
    codePoints = mark.getIndex();
    return chars;
  }
}
