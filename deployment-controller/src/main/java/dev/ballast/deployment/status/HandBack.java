package dev.ballast.deployment.status;

import static dev.ballast.api.object.Kinds.DEPLOYMENT;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.DeploymentStatus;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Removes the conditions that another manager would leave to go stale. */
@Command(
    name = "hand-back",
    description = {
      "Removes what only Ballast maintains, in every namespace unless -n names one.",
      "Run it after stopping Ballast. It needs no manager, and is safe to repeat."
    })
public final class HandBack implements Runnable {
  private static final int ATTEMPTS = 10;

  private final Session session;

  @Spec private @Nullable CommandSpec command;

  public HandBack(Session session) {
    this.session = session;
  }

  @Override
  public void run() {
    int cleaned = 0;
    int failed = 0;
    for (Deployment deployment : session.reader().list(DEPLOYMENT, namespace())) {
      Key key = Metadata.of(deployment.getMetadata()).key();
      try {
        cleaned += clean(key, deployment) ? 1 : 0;
      } catch (ApiException e) {
        failed++;
        session.err().println("Deployment " + key + ": " + e.getMessage());
      }
    }
    session.out().println("Deployments cleared of Ballast's conditions: " + cleaned);
    session.out().flush();
    session.err().flush();
    if (failed > 0) {
      throw new CommandException(
          "Deployments that still have them: " + failed + ". Fix the cause above and run it again");
    }
  }

  // The kubeconfig's own namespace must not narrow it, or the rest would be missed in silence.
  private String namespace() {
    for (CommandSpec level = command; level != null; level = level.parent()) {
      if (level.commandLine().getParseResult().hasMatchedOption("--namespace")) {
        return session.namespace();
      }
    }
    return "";
  }

  // The stock manager may be writing the same status.
  private boolean clean(Key key, Deployment listed) {
    Optional<Deployment> latest = Optional.of(listed);
    for (int attempt = 1; latest.isPresent(); attempt++) {
      Deployment deployment = latest.get();
      DeploymentStatus standard = DeploymentConditions.withoutExtras(deployment.getStatus());
      if (standard.equals(deployment.getStatus())) {
        return false;
      }
      try {
        session
            .writer()
            .update(DEPLOYMENT, deployment.toBuilder().setStatus(standard).build(), "status");
        return true;
      } catch (ApiException e) {
        if (attempt == ATTEMPTS || !(e.isConflict() || e.isNotFound())) {
          throw e;
        }
        latest = session.reader().get(DEPLOYMENT, key);
      }
    }
    return false;
  }
}
