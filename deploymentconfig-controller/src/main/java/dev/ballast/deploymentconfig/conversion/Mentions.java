package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the text in an object that relies on a DeploymentConfig, and that only a person can mend.
 */
final class Mentions {
  private record Sign(Pattern pattern, String advice) {
    Sign(String pattern, String advice) {
      this(Pattern.compile(pattern), advice);
    }
  }

  private static final List<Sign> SIGNS =
      List.of(
          new Sign(
              "openshift[._]io[/_]deployment(?:[-_]config)?[._](?:name|latest[-_]version)",
              "a Deployment's pods lack that annotation; for the name, read the label"
                  + " deploymentconfig"),
          new Sign(
              "metadata\\.labels\\[['\"]deployment['\"]]",
              "a Deployment does not give its pods that label; read pod-template-hash"),
          new Sign(
              "\\Adeploymentconfigs(?:/\\w+)?\\z",
              "a rule for DeploymentConfigs does not cover Deployments"),
          new Sign(
              "(?<![\\w/])/spec/(?:triggers|test|selector|strategy/(?:rolling|recreate)Params)\\b(?!/match)",
              "a patch of that field does not fit a Deployment"),
          new Sign(
              "\\ADeploymentConfig\\z|\\bkind['\"]?: *['\"]?DeploymentConfig\\b"
                  + "|(?<![\\w/.-])(?:dc|deploymentconfigs?)(?:\\.apps\\.openshift\\.io)?/[\\w${}-]{1,63}|\\b(?:oc|kubectl)"
                  + " (?:[a-z-]+ ){1,2}(?:dc|deploymentconfigs?)\\b(?!-)|\\boc rollout"
                  + " latest\\b|\\bopenshift(?:Deploy|VerifyDeployment)\\b|\\bselector\\("
                  + " *['\"]dc['\"]",
              "change it by hand if it means one that is converted"));

  private Mentions() {}

  /** A warning for each. It quotes only the words that matched, since the rest may be a secret. */
  static List<String> find(Json object) {
    List<String> warnings = new ArrayList<>();
    search("", object, warnings);
    return warnings;
  }

  private static void search(String path, Json value, List<String> warnings) {
    if (value.plain() instanceof String text) {
      for (Sign sign : SIGNS) {
        Matcher found = sign.pattern().matcher(text);
        if (found.find()) {
          warnings.add("%s says \"%s\": %s".formatted(path, found.group(), sign.advice()));
        }
      }
    } else if (value.plain() instanceof List) {
      List<Json> items = value.list();
      // A rule that names both needs nothing.
      if (!items.contains(Json.of("deployments")) && !items.contains(Json.of("Deployment"))) {
        for (int i = 0; i < items.size(); i++) {
          search(path + "[" + i + "]", items.get(i), warnings);
        }
      }
    } else if (value.plain() instanceof Map) {
      value
          .fields()
          .forEach((name, member) -> {
            if (!name.endsWith("/last-applied-configuration") && !isReference(name, value)) {
              search(path.isEmpty() ? name : path + "." + name, member, warnings);
            }
          });
    }
  }

  /** {@link References} has already spoken of these. */
  private static boolean isReference(String field, Json parent) {
    return field.equals("kind") && References.namesAConfig(parent);
  }
}
