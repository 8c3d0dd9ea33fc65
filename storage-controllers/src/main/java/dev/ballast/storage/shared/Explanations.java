package dev.ballast.storage.shared;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explanation;
import dev.ballast.api.command.Explanation.Line;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the storage explainers share. */
public final class Explanations {
  private static final int FORBIDDEN = 403;

  private Explanations() {}

  /** An object that has no namespace, or a {@link CommandException} if there is none. */
  public static <T> T require(Evidence evidence, Kind<T> kind, Key key) {
    return evidence
        .get(kind, Key.of(key.name()))
        .orElseThrow(
            () -> new CommandException("there is no " + kind.type().kind() + " " + key.name()));
  }

  /** Explains from an object that the user may be forbidden to read, or else gives the fallback. */
  public static Explanation ifAllowed(Supplier<Explanation> explanation, Explanation fallback) {
    try {
      return explanation.get();
    } catch (ApiException e) {
      if (e.code() != FORBIDDEN) {
        throw e;
      }
      return fallback;
    }
  }

  /** A verdict, and what to do about it. */
  public static Explanation of(String verdict, String... advice) {
    return new Explanation(verdict, List.of(advice), List.of(), Map.of());
  }

  /** For an object that is due for a step which a controller makes at once. */
  public static Explanation awaiting(String verdict, String controller) {
    return of(
        verdict, "If this lasts more than a few seconds, check that a manager runs " + controller);
  }

  /** The same explanation, with these details. */
  public static Explanation with(Explanation explanation, Stream<String> details) {
    return new Explanation(
        explanation.verdict(), explanation.advice(), details.map(Line::of).toList(), Map.of());
  }
}
