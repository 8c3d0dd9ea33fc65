package dev.ballast.deploymentconfig.rollout;

import dev.ballast.api.cache.Cache;
import dev.ballast.api.cache.Caches;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Reader;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Pod;
import dev.ballast.api.object.Selector;
import dev.ballast.deploymentconfig.model.DesiredObjects;
import dev.ballast.deploymentconfig.model.Hook;
import dev.ballast.deploymentconfig.model.Names;
import dev.ballast.deploymentconfig.model.Revision;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import javax.inject.Inject;

/**
 * Runs hooks, each in a pod with a fixed name. The pod is created first and its UID recorded on the
 * revision second: after a crash in between the pod is found, and after that its absence is a
 * failure. Either way no second pod is made.
 */
public final class HookPods implements Situation.Hooks {
  private static final Kind<Json> WHOLE = Kind.json(Kinds.POD.type());

  private final Cache<Pod> pods;
  private final Reader reader;
  private final Writer writer;

  @Inject
  HookPods(Caches caches, Reader reader, Writer writer) {
    this.pods = caches.of(Kinds.POD);
    this.reader = reader;
    this.writer = writer;
  }

  @Override
  public HookState state(Revision revision, Hook hook) {
    Key key = key(revision, hook);
    String uid = revision.annotation(Names.HOOK_POD);
    if (uid.isEmpty()) {
      boolean leaving = pods.get(key).filter(it -> it.metadata().isDeleting()).isPresent();
      return leaving ? new HookState.Busy() : new HookState.Due();
    }
    // After a retry the cache may still show the last attempt's pod, or none.
    Predicate<Pod> recorded = pod -> pod.metadata().uid().equals(uid);
    return pods.get(key)
        .filter(recorded)
        .or(() -> reader.get(Kinds.POD, key).filter(recorded))
        .map(HookPods::state)
        .orElse(new HookState.Failed("pod " + key.name() + " was deleted"));
  }

  private static HookState state(Pod pod) {
    Pod.Trouble trouble = pod.trouble();
    return switch (pod.phase()) {
      case SUCCEEDED -> new HookState.Succeeded();
      case FAILED ->
          new HookState.Failed(
              "pod "
                  + pod.metadata().name()
                  + " ended with "
                  + (trouble == null ? "an error" : trouble.reason()));
      case PENDING, RUNNING, UNKNOWN -> new HookState.Busy();
    };
  }

  /** The UID of the hook's pod; empty while an earlier pod of its name is on its way out. */
  Optional<String> launch(Step.Launch step) {
    Metadata revision = step.revision().metadata();
    Optional<Metadata> found =
        reader.get(Kinds.POD, key(step.revision(), step.hook())).map(Pod::metadata);
    if (found.isEmpty() || !isHookOf(revision, found.get())) {
      Json pod = DesiredObjects.hookPod(step.revision(), step.hook(), step.timeLeft());
      return Optional.of(Metadata.of(writer.create(WHOLE, pod)).uid());
    }
    Metadata pod = found.get();
    if (pod.owners().stream()
        .anyMatch(it -> it.name().equals(revision.name()) && !it.uid().equals(revision.uid()))) {
      // A deleted namesake of this revision left it behind.
      delete(pod);
      return Optional.empty();
    }
    return pod.isDeleting() ? Optional.empty() : Optional.of(pod.uid());
  }

  /** Deletes a revision's hook pods. Finished ones stay for their logs, unless it was cancelled. */
  void stop(Revision revision) {
    Selector selector = Selector.of(Map.of(Names.HOOK_FOR, revision.name()));
    pods.matching(revision.metadata().namespace(), selector).stream()
        .filter(pod -> !pod.metadata().isDeleting() && (revision.cancelled() || !pod.isFinished()))
        .forEach(pod -> delete(pod.metadata()));
  }

  private void delete(Metadata pod) {
    var _ = writer.delete(WHOLE.type(), pod, Deletion.BACKGROUND);
  }

  private static boolean isHookOf(Metadata revision, Metadata pod) {
    return revision.name().equals(pod.labels().get(Names.HOOK_FOR));
  }

  private static Key key(Revision revision, Hook hook) {
    return new Key(revision.metadata().namespace(), hook.podName(revision.name()));
  }
}
