package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.client.Discovery;
import dev.ballast.api.object.Kind;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether a controller that only {@code *} selected should run on this server. Until known, it does
 * not.
 */
final class DefaultChoice {
  private static final Logger LOG = LoggerFactory.getLogger(DefaultChoice.class);

  private enum Answer {
    UNKNOWN,
    ASKING,
    ON,
    OFF
  }

  private final AtomicReference<Answer> answer;
  private final Controller<?> controller;
  private final Discovery discovery;
  private final Runnable onDecision;

  DefaultChoice(Controller<?> controller, boolean named, Discovery discovery, Runnable onDecision) {
    this.controller = controller;
    this.discovery = discovery;
    this.onDecision = onDecision;
    answer =
        new AtomicReference<>(
            named || controller.offByDefault().isEmpty() ? Answer.ON : Answer.UNKNOWN);
  }

  boolean isUnknown() {
    return answer.get() == Answer.UNKNOWN;
  }

  boolean isOn() {
    return answer.get() == Answer.ON;
  }

  boolean isOff() {
    return answer.get() == Answer.OFF;
  }

  /** Asks the server in the background, unless the answer is known. */
  void decide() {
    if (answer.compareAndSet(Answer.UNKNOWN, Answer.ASKING)) {
      Thread.ofVirtual()
          .start(() -> {
            answer.set(ask());
            onDecision.run();
          });
    }
  }

  private Answer ask() {
    try {
      Catalog catalog = discovery.refresh();
      boolean listed =
          controller
              .kind()
              .map(Kind::type)
              .map(type -> catalog.find(type.apiVersion(), type.kind()).isPresent())
              .orElse(true);
      if (!listed) {
        return Answer.UNKNOWN; // Discovery lags behind the kind, or its API is failing.
      }
      if (controller.offByDefault().orElseThrow().test(catalog)) {
        LOG.info(
            "{} is off by default on this cluster; name it in --controllers to run it",
            controller.name());
        return Answer.OFF;
      }
      return Answer.ON;
    } catch (ApiException e) {
      LOG.debug("Cannot tell yet whether {} should run: {}", controller.name(), e.getMessage());
      return Answer.UNKNOWN;
    }
  }
}
