package dev.ballast.api.command;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Scale;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The reader of one {@code ballast explain}. It notes what the user was not allowed to read, for
 * the report. A forbidden list is answered with nothing; any other forbidden read throws.
 */
public final class Evidence implements Reader {
  private static final int FORBIDDEN = 403;

  private final Reader reader;
  private final Set<String> refusals = new LinkedHashSet<>();

  /** Reads through {@code reader}. */
  public Evidence(Reader reader) {
    this.reader = reader;
  }

  /** The object to be explained, or a {@link CommandException} if there is none. */
  public <T> T require(Kind<T> kind, Key key) {
    return get(kind, key)
        .orElseThrow(() ->
            new CommandException(
                "there is no "
                    + kind.type().kind()
                    + " "
                    + key.name()
                    + (key.namespace().isEmpty() ? "" : " in namespace " + key.namespace())));
  }

  /** Whether a list of {@code type} was forbidden, so that its being empty proves nothing. */
  public boolean withheld(ResourceType type) {
    return refusals.contains("list " + type);
  }

  /** What was forbidden so far, such as {@code list pods}. */
  public List<String> refusals() {
    return List.copyOf(refusals);
  }

  @Override
  public <T> Optional<T> get(Kind<T> kind, Key key) {
    return noting("get " + kind.type(), () -> reader.get(kind, key));
  }

  @Override
  public <T> List<T> list(Kind<T> kind, String namespace) {
    try {
      return noting("list " + kind.type(), () -> reader.list(kind, namespace));
    } catch (ApiException e) {
      if (e.code() == FORBIDDEN) {
        return List.of();
      }
      throw e;
    }
  }

  @Override
  public Scale scale(ResourceType type, Key key) {
    return noting("get " + type + "/scale", () -> reader.scale(type, key));
  }

  @Override
  public Json document(List<String> path, Map<String, String> query, Duration deadline) {
    return noting("get /" + String.join("/", path), () -> reader.document(path, query, deadline));
  }

  private <R> R noting(String request, Supplier<R> read) {
    try {
      return read.get();
    } catch (ApiException e) {
      if (e.code() == FORBIDDEN) {
        refusals.add(request);
      }
      throw e;
    }
  }
}
