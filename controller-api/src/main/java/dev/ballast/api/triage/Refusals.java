package dev.ballast.api.triage;

import dev.ballast.api.object.Key;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the cause out of the message with which admission refused a create. */
final class Refusals {
  /** The refused pod's generated name, which differs at each attempt. */
  private static final Pattern PREAMBLE =
      Pattern.compile(
          "^.*?(?:pods \"[^\"]*\" is forbidden|Error creating|Internal error occurred): (?:(?:pods"
              + " \"[^\"]*\" is forbidden|Internal error occurred): )?");

  private static final Pattern ACCOUNT = Pattern.compile("serviceaccount \"([^\"]+)\" not found");
  private static final Pattern QUOTA =
      Pattern.compile("(?:exceeded|status unknown for) quota: ([a-z0-9.-]+)");
  private static final Pattern UNANSWERED = Pattern.compile("failed calling webhook \"([^\"]+)\"");

  private Refusals() {}

  static RootCause cause(String namespace, String message) {
    String said = Words.brief(PREAMBLE.matcher(message).replaceFirst(""));
    return named(ACCOUNT, message)
        .map(name ->
            new RootCause(
                "serviceaccount/" + new Key(namespace, name),
                "The service account " + name + " does not exist, so no pod can be created",
                Words.kubectl("create serviceaccount", new Key(namespace, name))))
        .or(() ->
            named(QUOTA, message)
                .map(name ->
                    new RootCause(
                        "resourcequota/" + new Key(namespace, name),
                        "The quota " + name + " refuses it: " + said,
                        "ballast explain -n " + Words.quoted(namespace) + " quota/" + name)))
        .or(() ->
            named(UNANSWERED, message)
                .map(name ->
                    new RootCause(
                        "webhook/" + name,
                        "The webhook " + name + " does not answer: " + said,
                        "kubectl get"
                            + " validatingwebhookconfigurations,mutatingwebhookconfigurations")))
        .orElseGet(() ->
            RootCause.of(
                "The API server refuses it: " + said,
                "Change the template, or the rule that the refusal names"));
  }

  private static Optional<String> named(Pattern pattern, String message) {
    return pattern.matcher(message).results().findFirst().map(match -> match.group(1));
  }
}
