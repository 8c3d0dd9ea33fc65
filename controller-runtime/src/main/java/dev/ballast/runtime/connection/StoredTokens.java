package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ballast.api.object.Json;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.StringReader;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * One user's OIDC tokens, in the kubeconfig that defines the user. The rest of it is left as typed.
 */
record StoredTokens(Path file, String user) {
  static final String ID = "id-token";
  static final String REFRESH = "refresh-token";

  private static final int LOCK_ATTEMPTS = 40;
  private static final Duration LOCK_PAUSE = Duration.ofMillis(50);

  /** The provider's config as it is now, unless the file is a pipe, gone or half written. */
  Optional<Section> read() {
    try {
      return Files.isRegularFile(file) ? config(Section.read(file)) : Optional.empty();
    } catch (ConnectionException _) {
      return Optional.empty();
    }
  }

  /** Rehearses {@link #replace}. */
  boolean canBeReplaced() {
    try {
      return Files.isRegularFile(file)
          && Files.isWritable(file)
          && !edited(Map.of(ID, "a", REFRESH, "b")).isEmpty();
    } catch (IOException | ConnectionException _) {
      return false;
    }
  }

  /**
   * Writes in place and under kubectl's lock, as kubectl does, so links, mounts and owners stay.
   */
  void replace(Map<String, String> tokens) throws IOException {
    Path lock = file.resolveSibling(file.getFileName() + ".lock");
    boolean locked = lock(lock);
    try {
      overwrite(edited(tokens).getBytes(UTF_8));
    } finally {
      if (locked) {
        Files.deleteIfExists(lock);
      }
    }
  }

  /** Gives up on a stale lock: by now the old token is spent, and the new one must be kept. */
  private static boolean lock(Path lock) {
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
      try {
        Files.createFile(lock);
        return true;
      } catch (FileAlreadyExistsException _) {
        LockSupport.parkNanos(LOCK_PAUSE.toNanos());
      } catch (IOException _) {
        break;
      }
    }
    return false;
  }

  private void overwrite(byte[] content) throws IOException {
    try (var out = new RandomAccessFile(file.toFile(), "rw")) {
      // Growing it first, with blank lines, lets a full disk fail before anything is overwritten.
      out.seek(out.length());
      out.writeBytes("\n".repeat((int) Math.max(0, content.length - out.length())));
      out.seek(0);
      out.write(content);
      out.setLength(content.length);
      out.getFD().sync();
    }
  }

  private String edited(Map<String, String> tokens) throws IOException {
    String text = ConfigFile.kubeconfig(file);
    for (Map.Entry<String, String> token : tokens.entrySet()) {
      text = with(text, token.getKey(), Json.of(token.getValue()).toString());
      Optional<String> readBack =
          config(Section.parse(file, text)).flatMap(config -> config.text(token.getKey()));
      if (!readBack.equals(Optional.of(token.getValue()))) {
        throw notFound();
      }
    }
    return text;
  }

  private String with(String text, String key, String quoted) throws IOException {
    MappingNode config = locateConfig(text);
    Optional<NodeTuple> existing = field(config, key);
    if (existing.isPresent()) {
      Node old = existing.get().getValueNode();
      int start = offset(text, old.getStartMark());
      int length = text.substring(start, offset(text, old.getEndMark())).stripTrailing().length();
      String lead = old.getAnchor() != null ? "&" + old.getAnchor() + " " : length == 0 ? " " : "";
      return text.substring(0, start) + lead + quoted + text.substring(start + length);
    }
    Mark next = field(config, REFRESH).orElseThrow(this::notFound).getKeyNode().getStartMark();
    String newline = text.contains("\r\n") ? "\r\n" : "\n";
    String added =
        config.getFlowStyle() == FlowStyle.FLOW
            ? "\"" + key + "\": " + quoted + ", "
            : key + ": " + quoted + newline + " ".repeat(next.getColumn());
    return new StringBuilder(text).insert(offset(text, next), added).toString();
  }

  private MappingNode locateConfig(String text) throws IOException {
    // JSON is YAML but for tabs and one escape. What stands in for them is of the same length.
    String yaml =
        text.stripLeading().startsWith("{")
            ? text.replace('\t', ' ').replaceAll("\\\\[\\\\/]", "__")
            : text;
    List<Section> users = Section.parse(file, text).sections("users");
    LoaderOptions options = YamlOrJson.limits();
    options.setMergeOnCompose(true);
    try {
      Iterator<Node> documents = new Yaml(options).composeAll(new StringReader(yaml)).iterator();
      if (documents.hasNext() && at(documents.next(), "users") instanceof SequenceNode list) {
        List<Node> entries =
            list.getValue().stream().filter(MappingNode.class::isInstance).toList();
        Node entry = entries.get(users.indexOf(entry(users).orElseThrow(this::notFound)));
        if (at(entry, "user", "auth-provider", "config") instanceof MappingNode config) {
          return config;
        }
      }
    } catch (YAMLException _) {
      // Its message would quote the file.
    }
    throw notFound();
  }

  private Optional<Section> config(Section kubeconfig) {
    return entry(kubeconfig.sections("users"))
        .flatMap(entry -> entry.section("user"))
        .flatMap(body -> body.section("auth-provider"))
        .flatMap(provider -> provider.section("config"));
  }

  private Optional<Section> entry(List<Section> users) {
    return users.stream().filter(entry -> entry.text("name").orElse("").equals(user)).findFirst();
  }

  private Node at(Node from, String... path) throws IOException {
    Node node = from;
    for (String key : path) {
      node = field(node, key).orElseThrow(this::notFound).getValueNode();
    }
    return node;
  }

  private static Optional<NodeTuple> field(Node node, String key) {
    List<NodeTuple> fields = node instanceof MappingNode mapping ? mapping.getValue() : List.of();
    return fields.stream()
        .filter(
            field -> field.getKeyNode() instanceof ScalarNode name && name.getValue().equals(key))
        .reduce((_, later) -> later);
  }

  private static int offset(String text, Mark mark) {
    return text.offsetByCodePoints(0, mark.getIndex());
  }

  private IOException notFound() {
    return new IOException(file + " has no place for the tokens of user \"" + user + "\"");
  }
}
