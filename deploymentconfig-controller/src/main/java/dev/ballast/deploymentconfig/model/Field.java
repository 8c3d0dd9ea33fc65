package dev.ballast.deploymentconfig.model;

import dev.ballast.api.object.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A value that knows its path, so that an {@link IllegalArgumentException} can name it. */
record Field(String path, Json json) {
  Field at(String name) {
    var _ = read(Json::fields);
    return new Field(path + "." + name, json.at(name));
  }

  boolean exists() {
    return json.exists();
  }

  String text() {
    return read(Json::text);
  }

  Map<String, String> texts() {
    return read(Json::texts);
  }

  List<Field> list() {
    List<Json> items = read(Json::list);
    return IntStream.range(0, items.size())
        .mapToObj(i -> new Field(path + "[" + i + "]", items.get(i)))
        .toList();
  }

  boolean flag() {
    require(!exists() || json.plain() instanceof Boolean, "must be true or false");
    return json.isTrue();
  }

  int atLeast(int least, int fallback) {
    int value = read(it -> it.integer(fallback));
    require(value >= least, "must be at least " + least);
    return value;
  }

  String oneOf(String... choices) {
    require(List.of(choices).contains(text()), "must be one of " + String.join(", ", choices));
    return text();
  }

  void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(path + " " + otherwise);
    }
  }

  <T> T read(Function<Json, T> reading) {
    try {
      return reading.apply(json);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(path + ": " + e.getMessage(), e);
    }
  }
}
