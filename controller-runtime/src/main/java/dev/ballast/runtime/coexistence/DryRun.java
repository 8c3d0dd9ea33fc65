package dev.ballast.runtime.coexistence;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.object.Difference;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import dev.ballast.api.object.ResourceType;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.wire.Payload;
import dev.ballast.runtime.wire.Transport;
import dev.ballast.runtime.write.DirectChannel;
import dev.ballast.runtime.write.Write;
import dev.ballast.runtime.write.WriteInterceptor;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends no write, and reports each one that would be made to a settled object.
 *
 * <p>The stock manager is at work meanwhile, and most writes that Ballast decides on are ones that
 * it is about to make too. So a write is kept for a few seconds, and forgotten if its object
 * changes in that time; the change brings a new reconcile anyway. What is left is a real
 * disagreement.
 */
public final class DryRun implements WriteInterceptor, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(DryRun.class);
  private static final Duration SETTLING = Duration.ofSeconds(3);
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration LAST_REPORTS = Duration.ofSeconds(3);

  private record Kept(Intention intention, long since) {}

  private final ControllerHost host;
  private final DirectChannel server;
  private final Consumer<String> report;
  private final Map<String, Kept> kept = new ConcurrentHashMap<>();
  private final Map<ResourceType, Runnable> observed = new HashMap<>();
  private final Cache<String, Long> changedAt =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();
  private final Cache<String, Boolean> reported =
      Caffeine.newBuilder().maximumSize(100_000).build();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread thread = Thread.ofVirtual().name("dry-run").unstarted(this::run);
  private final Map<String, Map<String, Integer>> totals = new ConcurrentSkipListMap<>();
  private int reports;

  /** From here on, {@code host} sends no write. Each line of the report goes to {@code report}. */
  public static DryRun start(Connection connection, ControllerHost host, Consumer<String> report) {
    var dryRun = new DryRun(connection, host, report);
    host.intercept(dryRun);
    dryRun.thread.start();
    return dryRun;
  }

  private DryRun(Connection connection, ControllerHost host, Consumer<String> report) {
    this.host = host;
    this.report = report;
    server = new DirectChannel(new Transport(connection, Transport.Observer.NONE, () -> {}));
  }

  @Override
  public Optional<Payload> before(Write write) {
    if (write.isReview()) {
      return Optional.empty();
    }
    if (!write.type().plural().equals("events") && !write.author().rehearsal()) {
      var intention = new Intention(write);
      var next = new Kept(intention, System.nanoTime());
      // A controller that repeats itself must not put the report off for ever.
      kept.merge(
          intention.headline(),
          next,
          (first, _) -> isOvertaken(first) ? next : new Kept(intention, first.since()));
    }
    return Optional.of(write.pretendedReply());
  }

  /** Reports what is still kept, and the total. The host goes on sending nothing. */
  @Override
  public void close() {
    var _ = end(LAST_REPORTS);
  }

  /**
   * For a host that has stopped leading: lets the last writes settle, and then closes.
   *
   * @return whether every write was judged within {@code patience}
   */
  public boolean finish(Duration patience) throws InterruptedException {
    if (!kept.isEmpty()) {
      Thread.sleep(SETTLING);
    }
    return end(patience);
  }

  /** For each controller, how many writes of each kind were reported, such as "delete pods". */
  public Map<String, Map<String, Integer>> totals() {
    return Collections.unmodifiableMap(totals);
  }

  private boolean end(Duration patience) {
    closed.countDown();
    try {
      return thread.join(patience);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      thread.interrupt();
    }
  }

  private void count(Write write) {
    totals
        .computeIfAbsent(write.controller(), _ -> new ConcurrentSkipListMap<>())
        .merge(write.verb() + " " + write.resource(), 1, Integer::sum);
  }

  private void run() {
    try {
      do {
        observeNewKinds();
        settle(SETTLING);
      } while (!closed.await(TICK.toNanos(), TimeUnit.NANOSECONDS));
      settle(Duration.ZERO);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      observed.values().forEach(Runnable::run);
      report.accept(
          "nothing was written; "
              + reports
              + (reports == 1 ? " write was" : " writes were")
              + " reported");
    }
  }

  private void observeNewKinds() {
    host.controllers().stream()
        .flatMap(controller -> controller.declaration().watched().stream())
        .map(Kind::type)
        .forEach(type -> observed.computeIfAbsent(type, _ -> host.observe(type, this::changed)));
  }

  // A create has no version to compare, so it is judged by its owner and the owner's other objects.
  private void changed(Payload object) {
    Metadata metadata = object.metadata();
    long now = System.nanoTime();
    changedAt.put(metadata.uid(), now);
    metadata.controller().ifPresent(owner -> changedAt.put(owner.uid(), now));
  }

  private void settle(Duration age) {
    kept.forEach((headline, write) -> {
      if (System.nanoTime() - write.since() >= age.toNanos() && kept.remove(headline, write)) {
        try {
          judge(write);
        } catch (ApiException e) {
          count(write.intention().write());
          report.accept(headline + " (the object cannot be read: " + e.getMessage() + ")");
        } catch (RuntimeException e) {
          log.error("Cannot say what would change when {}", headline, e);
        }
      }
    });
  }

  private boolean isOvertaken(Kept write) {
    return write
        .intention()
        .parent()
        .map(Owner::uid)
        .or(() -> Optional.ofNullable(write.intention().write().subject()).map(Metadata::uid))
        .map(changedAt::getIfPresent)
        .filter(at -> at - write.since() > 0)
        .isPresent();
  }

  private void judge(Kept write) {
    if (write.intention().parent().isPresent() && isOvertaken(write)) {
      return;
    }
    Intention intention = write.intention();
    Write target = intention.write();
    Optional<Payload> stored =
        target.verb() == Write.Verb.DELETE_ALL
            ? Optional.empty()
            : server.lookUp(target.type(), target.key(), intention.format());
    intention.differences(stored).ifPresent(differences -> reportOnce(intention, differences));
  }

  // Values such as times differ at each reconcile, so a repeat is told by its fields.
  private void reportOnce(Intention intention, List<Difference> differences) {
    String fields =
        intention.headline()
            + differences.stream().map(Difference::path).sorted().toList().hashCode();
    if (reported.asMap().putIfAbsent(fields, true) == null) {
      reports++;
      count(intention.write());
      report.accept(intention.report(differences));
    }
  }
}
