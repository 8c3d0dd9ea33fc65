package dev.ballast.runtime;

import dev.ballast.api.Controller;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.metrics.RequestMetrics;
import dev.ballast.runtime.wire.RequestLimit;
import dev.ballast.runtime.wire.ServerHealth;
import dev.ballast.runtime.wire.TermCalls;
import dev.ballast.runtime.wire.Transport;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;

/** Who sends what: watches go as the manager, and each controller's requests as its own account. */
final class Identities {
  private final Connection connection;
  private final HostSettings settings;
  private final RequestMetrics metrics;
  private final RequestLimit limit = new RequestLimit();
  private final ServerHealth health = new ServerHealth(System::nanoTime);

  Identities(Connection connection, HostSettings settings, PrometheusRegistry registry) {
    this.connection = connection;
    this.settings = settings;
    metrics =
        new RequestMetrics(registry, connection.server().host() + ":" + connection.server().port());
  }

  Transport manager() {
    return transport(connection, "manager", new TermCalls());
  }

  boolean areIdle() {
    return limit.isIdle();
  }

  ServerHealth serverHealth() {
    return health;
  }

  /** Each call gives a request rate of its own, as upstream's clients have. */
  Transport controller(Controller<?> controller, TermCalls calls) {
    String account = controller.account();
    Connection identity =
        settings.serviceAccounts() && !controller.worksAsManager()
            ? connection.asServiceAccount(settings.accountNamespace(), account)
            : connection;
    return transport(identity, controller.name(), calls);
  }

  private Transport transport(Connection identity, String sender, TermCalls calls) {
    var load = new Transport.Load(sender, limit, health);
    return new Transport(identity, metrics, throttle(sender), load, calls);
  }

  private Runnable throttle(String name) {
    if (settings.qps() <= 0) {
      return () -> {};
    }
    int burst = Math.max(1, settings.burst());
    RateLimiter limiter =
        RateLimiter.of(
            name,
            RateLimiterConfig.custom()
                .limitForPeriod(burst)
                .limitRefreshPeriod(
                    Duration.ofNanos(Math.max(1, Math.round(burst * 1e9 / settings.qps()))))
                .timeoutDuration(Duration.ofDays(1))
                .build());
    return limiter::acquirePermission;
  }
}
