package dev.ballast.support;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Deletion;
import dev.ballast.api.client.Writer;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.support.SlowStart.Sent;
import io.kubernetes.client.proto.V1;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Creates and deletes an owner's pods.
 *
 * <pre>{@code
 * requests.create(pods).report(events, Kinds.JOB, job).rethrow();
 * }</pre>
 */
public final class PodRequests {
  /** The most pods that one run creates or deletes. Their arrival causes the next run. */
  public static final int BURST = 500;

  private static final int LONGEST_PREFIX = 58;

  private final Writer writer;

  /**
   * A pod to create.
   *
   * @param slot the place that it fills, such as a node's name or an index; empty if the owner's
   *     pods are interchangeable. A create whose outcome is unknown is repeated only for its slot.
   */
  public record NewPod(V1.Pod pod, String slot) {
    public NewPod(V1.Pod pod) {
      this(pod, "");
    }
  }

  public PodRequests(Writer writer) {
    this.writer = writer;
  }

  /** Creates pods in their order, with a slow start. A terminating namespace is no error. */
  public PodOutcome create(List<NewPod> pods) {
    return create(pods, () -> BURST);
  }

  /** The same, but asks before each batch how many pods the owner still lacks. */
  public PodOutcome create(List<NewPod> pods, IntSupplier stillMissing) {
    List<NewPod> burst = burst(pods);
    Sent<String> sent = SlowStart.inBatches(burst, stillMissing, this::send);
    Optional<RuntimeException> error = sent.error().filter(it -> !isNamespaceTerminating(it));
    Optional<String> failure = failure(error).map(it -> withoutGeneratedNames(it, burst));
    return new PodOutcome(PodAction.CREATE, sent.results(), error, failure);
  }

  /** Deletes pods gracefully, all at once. One that is already gone is no error. */
  public PodOutcome delete(List<Metadata> pods) {
    Sent<String> sent =
        SlowStart.atOnce(
            burst(pods),
            pod ->
                writer.delete(Kinds.POD.type(), pod, Deletion.BACKGROUND)
                    ? Optional.of(pod.name())
                    : Optional.empty());
    return new PodOutcome(PodAction.DELETE, sent.results(), sent.error(), failure(sent.error()));
  }

  /** An error's text, with each name that was generated from {@code generateName} cut to that. */
  public static String withoutGeneratedNames(String error, String generateName) {
    String prefix = generateName.substring(0, Math.min(generateName.length(), LONGEST_PREFIX));
    // Five characters of the alphabet that names are generated from.
    String generated = Pattern.quote(prefix) + "[b-df-hj-np-tv-xz24-9]{5}\\b";
    return error.replaceAll(generated, Matcher.quoteReplacement(prefix));
  }

  private static String withoutGeneratedNames(String error, List<NewPod> pods) {
    return pods.stream()
        .map(it -> it.pod().getMetadata())
        .filter(it -> it.getName().isEmpty())
        .map(it -> it.getGenerateName())
        .distinct()
        .reduce(error, PodRequests::withoutGeneratedNames);
  }

  private Optional<String> send(NewPod wanted) {
    V1.Pod created =
        wanted.slot().isEmpty()
            ? writer.create(Kinds.WHOLE_POD, wanted.pod())
            : writer.create(Kinds.WHOLE_POD, wanted.pod(), wanted.slot());
    return Optional.of(created.getMetadata().getName());
  }

  private static <I> List<I> burst(List<I> items) {
    return items.subList(0, Math.min(items.size(), BURST));
  }

  private static Optional<String> failure(Optional<RuntimeException> error) {
    return error.filter(SlowStart::isFailure).map(it -> String.valueOf(it.getMessage()));
  }

  private static boolean isNamespaceTerminating(RuntimeException error) {
    return error instanceof ApiException refusal && refusal.reason().equals("NamespaceTerminating");
  }
}
