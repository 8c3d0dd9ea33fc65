package dev.ballast.runtime.write;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Refusals;
import dev.ballast.runtime.wire.Transport;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/**
 * <b>A create is safe to repeat.</b> Chooses generated names before the request, and remembers each
 * name whose outcome is unknown.
 *
 * <p>The owner's next create for the same slot uses that name again, so the server itself refuses
 * the duplicate, however late the first request lands and however silent the watch is. Only success
 * or AlreadyExists settles a name: any other refusal comes from admission, which runs before the
 * name check and so says nothing about it. A name in doubt is in no cache, so it is counted in no
 * status and is never a victim.
 */
public final class RepeatableCreates {
  private static final String ALPHABET = "bcdfghjklmnpqrstvwxz2456789";
  private static final int SUFFIX = 5;
  private static final int LONGEST_PREFIX = 63 - SUFFIX;

  private record Intention(
      String resource, String namespace, String prefix, String owner, String slot) {}

  // Long enough for the server to have given up, and for any watch or list to have shown the
  // object.
  private final Map<Intention, Deque<String>> doubts =
      Caffeine.newBuilder()
          .expireAfterAccess(Duration.ofHours(1))
          .executor(Runnable::run)
          .<Intention, Deque<String>>build()
          .asMap();

  /** Creates the object that {@code named} makes of a name. */
  Payload create(
      Channel channel,
      ResourceType type,
      Metadata object,
      String prefix,
      String slot,
      Function<String, Write> named) {
    var intention =
        new Intention(
            type.toString(),
            object.namespace(),
            prefix,
            object.controller().map(Owner::uid).orElse(""),
            slot);
    Optional<String> doubted = take(intention);
    Write write = named.apply(doubted.orElseGet(() -> generate(prefix)));
    boolean inDoubt = doubted.isPresent();
    try {
      for (boolean repeated = false; ; repeated = true) {
        try {
          Payload created = channel.send(write);
          inDoubt = false;
          return created;
        } catch (ApiException e) {
          if (e.isAlreadyExists()) {
            Optional<Payload> found = inDoubt ? lookUp(channel, write) : Optional.empty();
            inDoubt = false;
            // A name from an earlier call was that call's pod. The caller may or may not have
            // counted it.
            return found.filter(_ -> doubted.isEmpty()).orElseThrow(() -> countAgain(write));
          }
          inDoubt |= Refusals.isOutcomeUnknown(e);
          if (repeated || e.code() != 0 || e.reason().equals(Transport.TIMEOUT)) {
            throw e;
          }
        }
      }
    } finally {
      if (inDoubt) {
        keep(intention, write.key().name());
      }
    }
  }

  private static Optional<Payload> lookUp(Channel channel, Write write) {
    try {
      return channel.lookUp(write.type(), write.key(), write.reply());
    } catch (ApiException e) {
      if (e.isTransient()) {
        throw e;
      }
      return Optional.empty(); // What we may not list, we do not cache either.
    }
  }

  private static ApiException countAgain(Write write) {
    return new ApiException(
        409, "Conflict", write.type().kind() + " " + write.key() + " exists already");
  }

  private Optional<String> take(Intention intention) {
    var name = new AtomicReference<String>();
    doubts.computeIfPresent(
        intention,
        (_, names) -> {
          name.set(names.removeFirst());
          return names.isEmpty() ? null : names;
        });
    return Optional.ofNullable(name.get());
  }

  private void keep(Intention intention, String name) {
    doubts.compute(
        intention,
        (_, names) -> {
          Deque<String> all = names == null ? new ArrayDeque<>() : names;
          all.addLast(name);
          return all;
        });
  }

  private static String generate(String prefix) {
    var name = new StringBuilder(prefix.substring(0, Math.min(prefix.length(), LONGEST_PREFIX)));
    ThreadLocalRandom.current()
        .ints(SUFFIX, 0, ALPHABET.length())
        .forEach(i -> name.append(ALPHABET.charAt(i)));
    return name.toString();
  }
}
