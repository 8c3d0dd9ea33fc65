package dev.ballast.api;

import dev.ballast.api.client.Catalog;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.ResourceType;
import dev.ballast.api.queue.RateLimiter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A controller's declaration: what it reconciles, watches and may do.
 *
 * <pre>{@code
 * Controller.of("replicaset-controller", Kinds.REPLICA_SET)
 *     .alias("replicaset")
 *     .owns(Kinds.POD)
 *     .may(Kinds.POD, "create", "delete")
 *     .runs(term -> new Replicas(term.caches().of(Kinds.POD), term.writer()));
 * }</pre>
 *
 * <p>Nothing is reconciled until the caches of all declared kinds are full. While the server lacks
 * one of those kinds, the controller waits for it.
 *
 * @param <T> what its reconciler is handed
 */
public final class Controller<T> {
  private static final int DEFAULT_WORKERS = 16;
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");

  private final Builder<T> declared;
  private final Function<Term, Reconciler<T>> wiring;

  private Controller(Builder<T> declared, Function<Term, Reconciler<T>> wiring) {
    this.declared = declared;
    this.wiring = wiring;
  }

  /** Declares a controller that reconciles each object of {@code kind} whenever it changes. */
  public static <T> Builder<T> of(String name, Kind<T> kind) {
    return new Builder<>(name, kind);
  }

  /** Declares a controller with no kind of its own. It reconciles the keys that it queues. */
  public static Builder<Key> keyed(String name) {
    return new Builder<>(name, null);
  }

  /** The name in {@code --controllers}. */
  public String name() {
    return declared.name;
  }

  /** Other names in {@code --controllers}. */
  public List<String> aliases() {
    return List.copyOf(declared.aliases);
  }

  /** The kind that it reconciles; empty for a {@linkplain #keyed keyed} controller. */
  public Optional<Kind<T>> kind() {
    return Optional.ofNullable(declared.kind);
  }

  /** The kinds whose changes wake their owner. */
  public List<Kind<?>> owned() {
    return List.copyOf(declared.owned);
  }

  /** Every kind that must be cached before it starts. */
  public List<Kind<?>> watched() {
    return List.copyOf(declared.watched);
  }

  /** The kinds whose changes wake the keys that a mapper names. */
  public List<MappedKind<?>> mapped() {
    return List.copyOf(declared.mapped);
  }

  /** The writes that give the stock manager's copy of it away; empty for the default. */
  public List<RivalWrite> rivalWrites() {
    return List.copyOf(declared.rivalWrites);
  }

  /** Whether it works as the manager itself, and so needs no service account. */
  public boolean worksAsManager() {
    return declared.asManager;
  }

  /** The service account that it works as. */
  public String account() {
    return declared.account;
  }

  /** What its account needs. Recording events is implied. */
  public List<Permission> permissions() {
    return List.copyOf(declared.permissions);
  }

  /** What one of its {@link #permissions} is narrowed to, if it is. */
  public Optional<PermissionLimit> limitOf(Permission permission) {
    return Optional.ofNullable(declared.limits.get(permission));
  }

  /** The finalizer that it keeps on its objects. */
  public Optional<String> finalizer() {
    return Optional.ofNullable(declared.finalizer);
  }

  /** Its flags. */
  public List<Flag<?>> flags() {
    return List.copyOf(declared.flags);
  }

  /** The {@code name} label of its {@code workqueue_*} metrics. */
  public String queueName() {
    return declared.queueName;
  }

  /** The source of its events. */
  public String eventSource() {
    return declared.eventSource;
  }

  /** How many objects it reconciles at once, not counting those that have waited for long. */
  public int workers(Flags flags) {
    return workersFlag().map(flag -> flags.get(flag)).orElse(DEFAULT_WORKERS);
  }

  /** The flag that sets {@link #workers}. Given on the command line, it is a hard limit. */
  public Optional<Flag<Integer>> workersFlag() {
    return Optional.ofNullable(declared.workers);
  }

  /** How long a change to an owned or mapped object waits for others to join it. */
  public Duration folding() {
    return declared.folding;
  }

  /** A new rate limiter for its retries. */
  public RateLimiter retries() {
    return declared.retries.get();
  }

  /** The test of whether it stays off on a server unless it is named; empty if it never does. */
  public Optional<Predicate<Catalog>> offByDefault() {
    return Optional.ofNullable(declared.offByDefault);
  }

  /** Makes the reconciler for one term. */
  public Reconciler<T> wire(Term term) {
    return wiring.apply(term);
  }

  /**
   * Collects a declaration, which {@link #runs} ends.
   *
   * @param <T> what the reconciler is handed
   */
  public static final class Builder<T> {
    private final String name;
    private final @Nullable Kind<T> kind;
    private final List<String> aliases = new ArrayList<>();
    private final List<Kind<?>> owned = new ArrayList<>();
    private final List<Kind<?>> watched = new ArrayList<>();
    private final List<MappedKind<?>> mapped = new ArrayList<>();
    private final List<RivalWrite> rivalWrites = new ArrayList<>();
    private final List<Permission> permissions = new ArrayList<>();
    private final Map<Permission, PermissionLimit> limits = new HashMap<>();
    private final List<Flag<?>> flags = new ArrayList<>();
    private String account;
    private String queueName;
    private String eventSource;
    private @Nullable Flag<Integer> workers;
    private boolean asManager;
    private Duration folding = Duration.ZERO;
    private Supplier<RateLimiter> retries =
        () -> RateLimiter.exponential(Duration.ofMillis(20), Duration.ofMinutes(5));
    private @Nullable Predicate<Catalog> offByDefault;
    private @Nullable String finalizer;

    private Builder(String name, @Nullable Kind<T> kind) {
      this.name = checked(name);
      this.kind = kind;
      this.account = name;
      this.queueName = name;
      this.eventSource = name;
      if (kind != null) {
        watched.add(kind);
      }
    }

    private static String checked(String name) {
      if (!NAME.matcher(name).matches()) {
        throw new IllegalArgumentException(
            "'" + name + "' is no controller name: use up to 63 of a-z, 0-9 and '-'");
      }
      return name;
    }

    /** Adds another name for {@code --controllers}. */
    public Builder<T> alias(String alias) {
      aliases.add(checked(alias));
      return this;
    }

    /** Caches {@code kind}, and reconciles an object's controlling owner whenever it changes. */
    public Builder<T> owns(Kind<?> kind) {
      owned.add(kind);
      return watches(kind);
    }

    /** Caches {@code kind}. The reconciler reads it, and may listen to it. */
    public Builder<T> watches(Kind<?> kind) {
      watched.add(kind);
      return this;
    }

    /** Caches {@code kind}, and reconciles the keys that {@code mapper} names for each change. */
    public <W> Builder<T> watches(Kind<W> kind, KeyMapper<W> mapper) {
      mapped.add(new MappedKind<>(kind, mapper));
      return watches(kind);
    }

    /**
     * Names a write that only this controller makes. While the stock manager makes it too, this
     * controller stands down. Without any, the sign is a write to the status of its own kind.
     *
     * @param type a resource that the controller watches; only the objects that it watches count
     * @param subresource such as {@code status}; empty for the object itself
     * @param fieldPath the field that must change, such as {@code "spec", "taints"}; none for any
     */
    public Builder<T> rivalWrites(ResourceType type, String subresource, String... fieldPath) {
      rivalWrites.add(new RivalWrite(type, subresource, List.of(fieldPath)));
      return this;
    }

    /** Reads and writes with the manager's own identity, even where others use service accounts. */
    public Builder<T> asManager() {
      this.asManager = true;
      return this;
    }

    /** Names the service account. The default is the controller's name. */
    public Builder<T> account(String account) {
      this.account = account;
      return this;
    }

    /** Declares that it uses {@code verbs} on {@code kind}. Watching needs no declaration. */
    public Builder<T> may(Kind<?> kind, String... verbs) {
      return may(new Permission(kind.type().group(), kind.type().plural(), List.of(verbs)));
    }

    /** Declares any other permission. */
    public Builder<T> may(Permission permission) {
      permissions.add(permission);
      return this;
    }

    /** Declares a permission for one namespace, unless that is empty, and any named objects. */
    public Builder<T> mayOnly(Permission permission, String namespace, String... names) {
      if (permissions.contains(permission)) {
        throw new IllegalArgumentException(name + " declares " + permission + " twice");
      }
      limits.put(permission, new PermissionLimit(namespace, List.of(names)));
      return may(permission);
    }

    /** Declares that it uses {@code verbs} on a subresource, such as {@code status}. */
    public Builder<T> mayOn(Kind<?> kind, String subresource, String... verbs) {
      String resource = kind.type().plural() + "/" + subresource;
      return may(new Permission(kind.type().group(), resource, List.of(verbs)));
    }

    /**
     * Puts a finalizer, such as {@code example.com/dns-record}, on each object before its first
     * reconcile, and removes it once {@link Reconciler#cleanUp} is done.
     */
    public Builder<T> finalizer(String finalizer) {
      if (kind == null) {
        throw new IllegalStateException(name + " has no kind to put a finalizer on");
      }
      this.finalizer = finalizer;
      return may(kind, "patch");
    }

    /** Adds flags. Controllers may share one. */
    public Builder<T> flags(Flag<?>... flags) {
      this.flags.addAll(List.of(flags));
      return this;
    }

    /** Names the queue in metrics. The default is the controller's name. */
    public Builder<T> queueName(String queueName) {
      this.queueName = queueName;
      return this;
    }

    /** Names the source of its events. The default is the controller's name. */
    public Builder<T> eventSource(String eventSource) {
      this.eventSource = eventSource;
      return this;
    }

    /** Adds a flag that sets how many objects are reconciled at once. Without one it is 16. */
    public Builder<T> workers(Flag<Integer> flag) {
      this.workers = flag;
      return flags(flag);
    }

    /**
     * Lets a change to an owned or mapped object wait, so that a burst of them costs one reconcile.
     */
    public Builder<T> folding(Duration wait) {
      this.folding = wait;
      return this;
    }

    /** Sets the back-off after a failure. The default doubles from 20 ms to 5 minutes. */
    public Builder<T> retries(Supplier<RateLimiter> retries) {
      this.retries = retries;
      return this;
    }

    /** Leaves it out of {@code --controllers=*} on a server that passes {@code test}. */
    public Builder<T> offByDefaultWhere(Predicate<Catalog> test) {
      this.offByDefault = test;
      return this;
    }

    /**
     * Ends the declaration. {@code wiring} runs at the start of each term, perhaps before the
     * caches are full, and must not block.
     */
    public Controller<T> runs(Function<Term, Reconciler<T>> wiring) {
      return new Controller<>(this, wiring);
    }
  }
}
