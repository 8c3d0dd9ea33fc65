package dev.ballast.hpa.metrics;

import dev.ballast.api.object.Json;
import java.util.Map;

/** What a metrics API said to one query. */
public sealed interface Reply {
  /** The items of its list: by pod if the metric is per pod, else by position. */
  record Items(Map<String, Json> byName) implements Reply {}

  /** There is no list. */
  record Failure(String cause) implements Reply {}
}
