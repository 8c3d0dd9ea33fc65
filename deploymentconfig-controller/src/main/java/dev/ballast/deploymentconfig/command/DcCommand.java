package dev.ballast.deploymentconfig.command;

import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Manifests;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.deploymentconfig.migration.Consent;
import dev.ballast.deploymentconfig.migration.ConvertedManifests;
import dev.ballast.deploymentconfig.migration.Migrations;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code ballast dc}. */
@Command(name = "dc", description = "Roll out, roll back and migrate DeploymentConfigs.")
public final class DcCommand {
  private static final String NAME = "The DeploymentConfig, as NAME or dc/NAME.";
  private static final String PIN_IMAGES =
      "Accept that an ImageChange trigger is dropped, and its image stays as it is.";
  private static final Pattern KIND_PREFIX =
      Pattern.compile(
          "^(dc|deploymentconfigs?)(\\.apps\\.openshift\\.io)?/", Pattern.CASE_INSENSITIVE);
  private static final Pattern OBJECT_NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{0,62}");

  private final Session session;

  public DcCommand(Session session) {
    this.session = session;
  }

  /** One DeploymentConfig, or all of a namespace. */
  static final class Choice {
    @Parameters(paramLabel = "NAME", description = NAME)
    String name = "";

    @Option(names = "--all", description = "Every DeploymentConfig in the namespace.")
    boolean all;
  }

  @Command(name = "latest", description = "Start a rollout of the current template.")
  void latest(@Parameters(paramLabel = "NAME", description = NAME) String name) {
    new ManualRollouts(session).latest(key(name));
  }

  @Command(name = "undo", description = "Roll out an earlier revision's template again.")
  void undo(
      @Parameters(paramLabel = "NAME", description = NAME) String name,
      @Option(
              names = "--to-revision",
              paramLabel = "N",
              defaultValue = "0",
              description = "The revision. The default is the one before the latest.")
          long revision) {
    new ManualRollouts(session).undo(key(name), revision);
  }

  @Command(
      name = "migrate",
      description = {
        "Turn a live DeploymentConfig into a Deployment, restarting no pod.",
        "If it is interrupted, run it again."
      })
  void migrate(
      @ArgGroup(multiplicity = "1") Choice choice,
      @Option(names = "--dry-run", description = "Check, print the Deployment, and change nothing.")
          boolean dryRun,
      @Option(names = "--pin-images", description = PIN_IMAGES) boolean pinImages,
      @Option(
              names = "--sync-suspended",
              description = "Confirm that Argo CD, Flux or Helm will not recreate it.")
          boolean syncSuspended) {
    var migrations = new Migrations(session, new Consent(pinImages, syncSuspended));
    migrations.run(choice.all ? migrations.everything() : List.of(key(choice.name)), dryRun);
  }

  @Command(
      name = "convert",
      description = {
        "Print a manifest with Deployments in place of its DeploymentConfigs.",
        "It needs no cluster. Comments are not kept."
      })
  void convert(
      @Option(
              names = {"-f", "--filename"},
              paramLabel = "FILE",
              required = true,
              description = "YAML or JSON; - for standard input.")
          String file,
      @Option(names = "--pin-images", description = PIN_IMAGES) boolean pinImages) {
    var converted = new ConvertedManifests(read(file), new Consent(pinImages, true));
    converted.notes().forEach(session.err()::println);
    session.out().print(Manifests.print(converted.documents()));
    session.out().flush();
  }

  private static List<Json> read(String file) {
    String source = file.equals("-") ? "standard input" : file;
    try (InputStream stream = file.equals("-") ? System.in : new FileInputStream(file)) {
      List<Json> documents = Manifests.read(stream);
      if (documents.isEmpty()) {
        throw new CommandException(source + " holds no objects");
      }
      return documents;
    } catch (IOException e) {
      throw new CommandException("cannot read " + e.getMessage());
    } catch (IllegalArgumentException e) {
      throw new CommandException(source + ": " + e.getMessage());
    }
  }

  private Key key(String argument) {
    String name = KIND_PREFIX.matcher(argument).replaceFirst("");
    if (!OBJECT_NAME.matcher(name).matches()) {
      throw new CommandException("'%.80s' is not a DeploymentConfig's name".formatted(argument));
    }
    return new Key(session.namespace(), name);
  }
}
