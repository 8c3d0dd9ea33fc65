package dev.ballast.deploymentconfig.conversion;

import dev.ballast.api.object.Json;
import java.nio.file.Path;
import java.util.List;

/** The outcome of converting one file, app.yaml. */
record Converted(List<Json> documents, String report, String counts) {
  static Converted of(String flags, Json... documents) {
    var images = new ImageMap();
    List<String> words = List.of(flags.split(" "));
    words.stream().filter(it -> it.contains("=")).forEach(images::add);
    var choices =
        new Choices(
            images, words.contains("triggers"), words.contains("pin"), words.contains("rollback"));
    var source = new Source("app.yaml", Path.of("app.yaml"), true, List.of(documents));
    var report = new Report();
    var converted = new ConvertedManifests(List.of(source), choices, report);
    return new Converted(
        converted.documents(source), String.join("\n", report.lines()), report.counts());
  }

  Json first() {
    return documents.getFirst();
  }
}
