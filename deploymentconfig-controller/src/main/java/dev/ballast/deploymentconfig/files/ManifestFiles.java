package dev.ballast.deploymentconfig.files;

import dev.ballast.api.command.Manifests;
import dev.ballast.api.object.Json;
import dev.ballast.deploymentconfig.conversion.Report;
import dev.ballast.deploymentconfig.conversion.Source;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads what {@code -f} names. A file that is named must be a manifest. A folder holds much else,
 * so a file there that cannot be read is refused only if it speaks of a DeploymentConfig, or is a
 * broken manifest.
 */
final class ManifestFiles {
  static final String STANDARD_INPUT = "-";

  private static final Pattern MANIFEST = Pattern.compile("(?i).*\\.(ya?ml|json)|kustomization");
  private static final Pattern TEMPLATE = Pattern.compile("(?i).*\\.(tpl|tmpl|template|j2)");
  private static final Set<String> FOREIGN_FOLDERS = Set.of(".git", "node_modules");
  private static final Pattern CONFIG =
      Pattern.compile("kind[\"']?\\s*:\\s*[\"']?DeploymentConfig(List)?\\b");
  private static final Pattern OBJECT = Pattern.compile("(?m)^kind:|\\bapiVersion[\"']?\\s*:");
  private static final Pattern RELEVANT = Pattern.compile("kind|(?i:deploymentconfig)|/spec/");

  /** A source, and the text that it was read from. */
  record Read(Source source, FileText text) {}

  private final boolean recursive;
  private final Report report;
  private final Set<Path> seen = new HashSet<>();
  private final List<Read> files = new ArrayList<>();

  private ManifestFiles(boolean recursive, Report report) {
    this.recursive = recursive;
    this.report = report;
  }

  /** Each file once, however many arguments lead to it. */
  static List<Read> read(List<String> arguments, boolean recursive, Report report) {
    var reading = new ManifestFiles(recursive, report);
    for (String argument : arguments.stream().distinct().toList()) {
      Path path = Path.of(argument);
      if (argument.equals(STANDARD_INPUT) || !Files.isDirectory(path)) {
        reading.file(path, true);
      } else if (reading.folder(path) == 0) {
        report
            .about(argument)
            .refuse("it holds no .yaml, .yml or .json file" + (recursive ? "" : ": try -R"));
      }
    }
    return reading.files;
  }

  /** Returns how many files it found. */
  private int folder(Path folder) {
    int found = 0;
    try (Stream<Path> listing = Files.list(folder)) {
      for (Path path : listing.sorted().toList()) {
        String name = String.valueOf(path.getFileName());
        if (Files.isDirectory(path)) {
          boolean ours = !Files.isSymbolicLink(path) && !FOREIGN_FOLDERS.contains(name);
          found += recursive && ours ? folder(path) : 0;
        } else if (Files.isRegularFile(path)
            && (MANIFEST.matcher(name).matches() || TEMPLATE.matcher(name).matches())) {
          file(path, false);
          found++;
        }
      }
      return found;
    } catch (IOException e) {
      report.about(folder.toString()).refuse("cannot list it: " + e);
      return 1;
    }
  }

  private void file(Path path, boolean named) {
    boolean piped = path.toString().equals(STANDARD_INPUT);
    String name = piped ? "standard input" : path.toString();
    try (InputStream stream = piped ? System.in : new FileInputStream(name)) {
      if (!Files.isRegularFile(path) || seen.add(path.toRealPath())) {
        parse(name, path, FileText.bytesOf(stream), named);
      }
    } catch (IOException e) {
      report.about(name).refuse("cannot read " + e.getMessage());
    }
  }

  private void parse(String name, Path path, byte[] bytes, boolean named) throws IOException {
    FileText text = FileText.of(bytes);
    boolean needed = named || CONFIG.matcher(text.text()).find();
    if (!needed && TEMPLATE.matcher(name).matches()) {
      return;
    }
    String problem;
    try {
      List<Json> documents = Manifests.read(new ByteArrayInputStream(bytes));
      if (Unrendered.isInChart(path, text.text()) || Unrendered.readsHelmValues(documents)) {
        problem = Unrendered.HELM;
      } else if (documents.isEmpty() && named) {
        problem = "it holds no objects";
      } else {
        if (named || RELEVANT.matcher(text.text()).find()) {
          files.add(new Read(new Source(name, path, named, documents), text));
        }
        return;
      }
    } catch (IllegalArgumentException e) {
      needed |= OBJECT.matcher(text.text()).find() && !Unrendered.hasActions(text.text());
      problem = Unrendered.explain(path, text.text(), String.valueOf(e.getMessage()));
    }
    if (needed) {
      report.about(name).refuse(problem);
    } else {
      report
          .about(name)
          .note("skipped: it names no DeploymentConfig, and cannot be read as a manifest");
    }
  }
}
