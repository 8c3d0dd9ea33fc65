package dev.ballast.runtime.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** A mapping in a kubeconfig. It knows its file, for relative paths and for messages. */
record Section(Path file, String place, Map<?, ?> fields) {

  static Section read(Path file) {
    return parse(file, ConfigFile.kubeconfig(file));
  }

  static Section parse(Path file, String text) {
    var top = new Section(file.toAbsolutePath(), "", Map.of());
    try {
      Object document = YamlOrJson.parse(text);
      return top.child("", document == null ? Map.of() : document);
    } catch (MarkedYAMLException e) {
      // The parser's own message quotes the line, which may hold a credential.
      var mark = e.getProblemMark();
      throw top.fault(
          "not valid YAML or JSON at line %d, column %d"
              .formatted(mark.getLine() + 1, mark.getColumn() + 1));
    } catch (YAMLException | IllegalArgumentException | ClassCastException e) {
      throw top.fault("not valid YAML or JSON");
    }
  }

  ConnectionException fault(String problem) {
    return new ConnectionException(
        "kubeconfig " + file + ": " + (place.isEmpty() ? "" : place + ": ") + problem);
  }

  Section named(String newPlace) {
    return new Section(file, newPlace, fields);
  }

  /** The text under {@code key}; empty text counts as absent, as it does for kubectl. */
  Optional<String> text(String key) {
    return Optional.ofNullable(fields.get(key)).map(v -> scalar(key, v)).filter(s -> !s.isEmpty());
  }

  boolean flag(String key) {
    return switch (text(key).orElse("false").toLowerCase(Locale.ROOT)) {
      case "true", "yes", "y", "on" -> true;
      case "false", "no", "n", "off" -> false;
      default -> throw fault(key + " must be true or false");
    };
  }

  Optional<Section> section(String key) {
    return Optional.ofNullable(fields.get(key)).map(value -> child(key, value));
  }

  List<Section> sections(String key) {
    return list(key, item -> child("each of " + key, item));
  }

  List<String> texts(String key) {
    return list(key, item -> scalar("each of " + key, item));
  }

  Optional<Path> path(String key) {
    try {
      return text(key).map(file::resolveSibling);
    } catch (InvalidPathException e) {
      throw fault(key + " is not a path");
    }
  }

  /** The content of {@code <key>-data}, or else of the file that {@code key} names. */
  Optional<String> dataOrFile(String key) {
    return data(key).or(() -> path(key).map(path -> ConfigFile.text(key, path)));
  }

  Optional<String> data(String key) {
    try {
      return text(key + "-data")
          .map(data -> new String(Base64.getDecoder().decode(data.replaceAll("\\s", "")), UTF_8));
    } catch (IllegalArgumentException e) {
      throw fault(key + "-data is not base64");
    }
  }

  private <T> List<T> list(String key, Function<@Nullable Object, T> read) {
    return switch (fields.get(key)) {
      case null -> List.of();
      case List<?> items -> items.stream().filter(Objects::nonNull).map(read).toList();
      default -> throw fault(key + " must be a list");
    };
  }

  private Section child(String key, @Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return new Section(file, place, map);
    }
    throw fault(
        key.isEmpty()
            ? "expected a mapping with clusters, users and contexts"
            : key + " must be a mapping");
  }

  private String scalar(String key, @Nullable Object value) {
    if (value == null || value instanceof Map || value instanceof List) {
      throw fault(key + " must be text");
    }
    return value.toString();
  }

  @Override
  public String toString() {
    return place;
  }
}
