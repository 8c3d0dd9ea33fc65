package dev.ballast.assembly.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.flags.Preview;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

class GrammarTest {
  @Command(name = "dc", subcommands = Migrate.class)
  static class Group {}

  @Command(name = "migrate")
  static class Migrate {
    @Parameters String name;

    @Option(names = "--dry-run")
    boolean dryRun;
  }

  private final Grammar grammar =
      new Grammar(
          ManagerFlags.all(List.of()),
          Map.of(
              "dc",
              CommandSpec.forAnnotatedObject(new Group()),
              "controllers",
              CommandSpec.create()));

  private Map<String, String> parse(String line) {
    var sink = new PrintWriter(new StringWriter());
    return grammar.given(grammar.parse(new Terminal(sink, sink), line.split(" ", -1))).texts();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --leader-elect                             | {leader-elect=true}
          --leader-elect=false                       | {leader-elect=false}
          --leader-elect controllers                 | {leader-elect=true}
          --leader-elect --dry-run                   | {leader-elect=true, dry-run=true}
          --secure-port 1 --secure-port=2            | {secure-port=2}
          --controllers=                             | {controllers=}
          --controllers -job                         | {controllers=-job}
          --controllers -node-ipam-controller,*      | {controllers=-node-ipam-controller,*}
          --controllers=-validatingadmissionpolicy   | {controllers=-validatingadmissionpolicy}
          --controllers=a controllers --controllers b | {controllers=a,b}
          --leader_elect=false --secure_port 1       | {leader-elect=false, secure-port=1}
          --leader_elect-resource_name=a_b           | {leader-elect-resource-name=a_b}
          --cluster_name --dry_run                   | {cluster-name=--dry_run}
          -v 2                                       | {v=2}
          -v=2                                       | {v=2}
          --v=2                                      | {v=2}
          --cluster-name=${user.name}                | {cluster-name=${user.name}}
          --cluster-name @names                      | {cluster-name=@names}
          """)
  void flagsParseAsGoParsesThem(String line, String expected) {
    assertThat(parse(line)).hasToString(expected);
    assertThat(Preview.of(line.split(" ", -1)).flags().texts()).hasToString(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-n shop dc migrate app",
        "controllers -n shop",
        "dc -nshop migrate app --dry_run",
        "dc migrate app --dry-run --namespace=shop"
      })
  void aCommandTakesTheSharedFlagsAnywhereAndKeepsItsOwn(String line) {
    assertThat(parse(line)).isEqualTo(Map.of("namespace", "shop"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          --leader-elcet=false     | unknown flag --leader-elcet (did you mean --leader-elect?); see 'ballast --help'
          --token=secret           | unknown flag --token; see 'ballast --help'
          controlers               | unknown command 'controlers' (did you mean controllers?); see 'ballast --help'
          --leader-elect false     | unknown command 'false'; see 'ballast --help'
          dc migrate               | Missing required parameter: '<name>'; see 'ballast dc migrate --help'
          --dry-run dc migrate app | --dry-run before 'dc' is the manager's flag; a command's own flags go after its name
          """)
  void aMistakeGetsOneLine(String line, String message) {
    assertThatThrownBy(() -> parse(line)).hasMessage(message);
  }

  @Test
  void aFlagMayWaitForItsModuleButANearMissMayNot() {
    grammar.keepForLaterModules(List.of("--greeting=hello", "--leader-elcet=false"));

    assertThat(parse("--greeting=hello")).isEqualTo(Map.of("greeting", "hello"));
    assertThatThrownBy(() -> parse("--leader-elcet=false")).hasMessageContaining("unknown flag");
  }

  @Test
  void onlyTheManagerOpensItsConnectionEarly() {
    assertThat(Preview.of("--kubeconfig", "file", "--greeting=hello").runsManager()).isTrue();
    assertThat(Preview.of("--kubeconfig", "file", "demo").runsManager()).isFalse();
    assertThat(Preview.of("--help").runsManager()).isFalse();
  }
}
