package dev.ballast.deploymentconfig.files;

import dev.ballast.api.command.CommandException;
import dev.ballast.api.command.Manifests;
import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.conversion.Choices;
import dev.ballast.deploymentconfig.conversion.ConvertedManifests;
import dev.ballast.deploymentconfig.conversion.Report;
import dev.ballast.deploymentconfig.conversion.Source;
import dev.ballast.deploymentconfig.files.ManifestFiles.Read;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code ballast dc convert}. One refusal keeps all output back. */
public final class FileConversion {
  private final Report report = new Report();
  private final List<String> arguments;
  private final List<Read> files;
  private final ConvertedManifests converted;

  /** Reads and converts what the arguments name. */
  public FileConversion(List<String> arguments, boolean recursive, Choices choices) {
    this.arguments = arguments;
    this.files = ManifestFiles.read(arguments, recursive, report);
    this.converted =
        new ConvertedManifests(files.stream().map(Read::source).toList(), choices, report);
  }

  /** Prints every Kubernetes object as YAML. */
  public void print(PrintWriter out, PrintWriter err) {
    if (!report.hasRefusals()) {
      List<Json> documents = new ArrayList<>();
      for (Read file : files) {
        converted.documents(file.source()).stream()
            .filter(it -> file.source().named() || Source.isObject(it))
            .forEach(documents::add);
      }
      out.print(Manifests.print(documents));
      out.flush();
    }
    report.conclude(err, report.hasRefusals() ? "nothing was printed" : "");
  }

  /** Rewrites the files that change. */
  public void rewrite(PrintWriter err) {
    if (arguments.contains(ManifestFiles.STANDARD_INPUT)) {
      throw new CommandException("--in-place cannot rewrite standard input");
    }
    List<Replacement> replacements = new ArrayList<>();
    for (Read file : files) {
      Source source = file.source();
      List<Json> after = converted.documents(source);
      try {
        if (!after.equals(source.documents())) {
          FileText edited = file.text().edited(source.documents(), after);
          replacements.add(new Replacement(source.path(), file.text(), edited));
        }
      } catch (IllegalArgumentException e) {
        report.about(source.name()).refuse(String.valueOf(e.getMessage()));
      }
    }
    if (report.hasRefusals() || replacements.isEmpty()) {
      report.conclude(err, "no file was changed");
      return;
    }
    Replacement.all(replacements);
    replacements.forEach(it -> report.about(it.file().toString()).note("rewritten"));
    report.conclude(err, "");
  }
}
