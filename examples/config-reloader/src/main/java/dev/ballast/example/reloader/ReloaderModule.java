package dev.ballast.example.reloader;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;

import dev.ballast.api.Controller;
import dev.ballast.api.ControllerModule;
import dev.ballast.api.Result;
import dev.ballast.api.Term;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.cache.Index;
import dev.ballast.api.object.Key;
import io.kubernetes.client.proto.V1Apps.Deployment;
import java.util.List;

/** Rolls a Deployment when a ConfigMap in its {@code ballast.dev/reload-on} annotation changes. */
public final class ReloaderModule implements ControllerModule {
  private static final Index<Deployment> BY_CONFIG =
      it -> Reload.names(it).stream().map(name -> beside(it, name).toString()).toList();

  @Override
  public List<Controller<?>> controllers() {
    return List.of(
        Controller.of("config-reloader", DEPLOYMENT)
            .watches(Config.KIND, (change, caches) -> users(change.latest(), caches))
            .may(DEPLOYMENT, "patch")
            .runs(term -> deployment -> reconcile(deployment, term)));
  }

  private static List<Key> users(Config config, Caches caches) {
    var users = caches.of(DEPLOYMENT).by(BY_CONFIG, config.metadata().key().toString());
    return users.stream().map(it -> DEPLOYMENT.metadata(it).key()).toList();
  }

  private static Result reconcile(Deployment app, Term term) {
    var configs = term.caches().of(Config.KIND);
    var due = Reload.of(app, name -> configs.get(beside(app, name)).map(Config::digest));
    if (due.isPresent()) {
      term.writer().patch(DEPLOYMENT, DEPLOYMENT.metadata(app).key(), due.get().patch(app));
      for (String name : due.get().changed()) {
        term.events().normal(DEPLOYMENT, app, "Reloading", "ConfigMap " + name + " has changed");
      }
    }
    return Result.done();
  }

  private static Key beside(Deployment deployment, String name) {
    return new Key(deployment.getMetadata().getNamespace(), name);
  }
}
