package dev.ballast.assembly.explain;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Reader;
import dev.ballast.api.command.Evidence;
import dev.ballast.api.command.Explainer;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Selector;
import dev.ballast.api.triage.Finding;
import dev.ballast.api.triage.Triage;
import dev.ballast.runtime.connection.ConnectionException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What a triage found. Its components are the fields of {@code -o json}.
 *
 * @param namespace where it looked; empty for the whole cluster
 * @param problems what is wrong, worst first
 * @param forbidden what the user was not allowed to read
 * @param errors what could not be read for another reason
 */
record Overview(
    String namespace, List<Problem> problems, List<String> forbidden, List<String> errors) {
  /** The explainers that a triage of {@code namespace}, or of the cluster, asks by default. */
  static List<Explainer> kindsIn(String namespace, List<Explainer> all) {
    return all.stream()
        .filter(it -> it.joinsTriage() && (namespace.isEmpty() || it.type().namespaced()))
        .toList();
  }

  static Overview ofScope(
      List<Explainer> explainers, Reader server, String namespace, Selector selector, Instant now) {
    return gather(
        explainers,
        new Evidence(new Snapshot(server, namespace, true)),
        new Key(namespace, ""),
        selector,
        now);
  }

  /** One kind that cannot be read, or one module's bug, costs only that kind. */
  static Overview gather(
      List<Explainer> explainers, Evidence evidence, Key scope, Selector selector, Instant now) {
    var triage = new Triage(evidence, scope, selector, now);
    List<Finding> findings = new ArrayList<>();
    List<String> errors = new ArrayList<>();
    for (Explainer explainer : explainers) {
      try {
        findings.addAll(explainer.triage(triage));
      } catch (ApiException e) {
        if (e.code() == 0 || e.code() == 401) {
          throw e;
        }
        // The evidence has noted a refusal already, and a kind that is not served has no objects.
        if (e.code() != 403 && !e.isNotFound()) {
          errors.add(explainer.type() + ": " + e.getMessage());
        }
      } catch (ConnectionException e) {
        throw e;
      } catch (RuntimeException | LinkageError e) {
        errors.add(explainer.type() + ": " + e);
      }
    }
    return new Overview(scope.namespace(), Problem.among(findings), evidence.refusals(), errors);
  }

  /** Whether too much is missing for a pipeline to take an empty list as good news. */
  boolean isBlind() {
    return !errors.isEmpty() || forbidden.contains("list " + Kinds.POD.type());
  }
}
