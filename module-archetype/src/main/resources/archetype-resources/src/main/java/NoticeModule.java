package ${package};

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Flag;
import dev.ballast.api.Term;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Crd;
import dev.ballast.api.object.Json;
import dev.ballast.api.queue.RateLimiter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;

/** Publishes each Notice as a ConfigMap in the cluster, and as a file outside it. */
public final class NoticeModule implements ControllerModule {
  private static final Flag<String> FOLDER =
      Flag.text(
          "notice-folder",
          Path.of(System.getProperty("java.io.tmpdir"), "notices").toString(),
          "The folder in which Notices are posted as files.");

  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        Controller.of("notice-controller", Notice.KIND)
            .owns(Publisher.PAGES)
            .finalizer("example.com/notice-file")
            .flags(FOLDER)
            .mayOn(Notice.KIND, "status", "update")
            .mayOn(Notice.KIND, "finalizers", "update")
            .may(Publisher.PAGES, "create", "patch")
            .retries(NoticeModule::gently)
            .runs(NoticeModule::wire));
  }

  private static Publisher wire(Term term) {
    var pages = term.caches().of(Publisher.PAGES);
    term.metrics().gauge("notices_published", "ConfigMaps kept.", () -> pages.all().size());
    return new Publisher(
        new Board(Path.of(term.flags().get(FOLDER)), term.queue()::add),
        pages,
        term.writer(),
        term.clock(),
        term.metrics().counter("notices_posted_total", "Files written.", List.of("cause")));
  }

  /** When the system outside fails for every Notice at once, ten retries a second are plenty. */
  private static RateLimiter gently() {
    return RateLimiter.maxOf(
        RateLimiter.exponential(Duration.ofMillis(100), Duration.ofMinutes(1)),
        RateLimiter.tokenBucket(10, 100, InstantSource.system()));
  }

  @Override
  public List<Json> manifests() {
    return List.of(Crd.of(Notice.KIND));
  }

  @Override
  public List<Object> commands(Session session) {
    return List.of(new NoticesCommand(session));
  }

  @Override
  public List<Explainer> explainers() {
    return List.of(new NoticeExplainer());
  }
}
