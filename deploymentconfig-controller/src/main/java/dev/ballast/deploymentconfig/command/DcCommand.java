package dev.ballast.deploymentconfig.command;

import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Session;
import dev.ballast.api.object.Key;
import dev.ballast.deploymentconfig.files.FileConversion;
import dev.ballast.deploymentconfig.migration.Migrations;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code ballast dc}. */
@Command(name = "dc", description = "Roll out, roll back and migrate DeploymentConfigs.")
public final class DcCommand {
  private static final String NAME = "The DeploymentConfig, as NAME or dc/NAME.";
  private static final Pattern KIND_PREFIX =
      Pattern.compile(
          "^(dc|deploymentconfigs?)(\\.apps\\.openshift\\.io)?/", Pattern.CASE_INSENSITIVE);
  private static final Pattern OBJECT_NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{0,62}");

  private final Session session;

  public DcCommand(Session session) {
    this.session = session;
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
      @Parameters(paramLabel = "NAME", arity = "0..1", defaultValue = "", description = NAME)
          String name,
      @Option(names = "--all", description = "Every DeploymentConfig in the namespace.")
          boolean all,
      @Option(
              names = {"-A", "--all-namespaces"},
              description = "Every DeploymentConfig in the cluster.")
          boolean everywhere,
      @Option(
              names = "--dry-run",
              description =
                  "Change nothing: check, print the Deployments, and list which are ready.")
          boolean dryRun,
      @Mixin ConversionOptions options,
      @Option(
              names = "--sync-suspended",
              description = "Confirm that Argo CD, Flux or Helm will not recreate it.")
          boolean syncSuspended) {
    if (name.isEmpty() != (all || everywhere)) {
      throw new CommandException(
          "give either a NAME, or --all or -A; see 'ballast dc migrate --help'");
    }
    var migrations = new Migrations(session, options.choices(), syncSuspended);
    if (name.isEmpty()) {
      migrations.runAll(everywhere ? "" : session.namespace(), dryRun);
    } else {
      migrations.run(List.of(key(name)), dryRun);
    }
  }

  @Command(
      name = "convert",
      description = {
        "Put Deployments in place of the DeploymentConfigs in manifests and Templates.",
        "It needs no cluster. It prints YAML without comments, unless --in-place is given."
      })
  void convert(
      @Option(
              names = {"-f", "--filename"},
              paramLabel = "FILE",
              required = true,
              description = "A YAML or JSON file, a folder, or - for standard input. Repeatable.")
          List<String> files,
      @Option(
              names = {"-R", "--recursive"},
              description = "Read the folders in a folder too.")
          boolean recursive,
      @Option(
              names = "--in-place",
              description =
                  "Rewrite the files that change, all or none, keeping comments and layout.")
          boolean inPlace,
      @Mixin ConversionOptions options) {
    var conversion = new FileConversion(files, recursive, options.choices());
    if (inPlace) {
      conversion.rewrite(session.err());
    } else {
      conversion.print(session.out(), session.err());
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
