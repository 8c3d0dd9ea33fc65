package dev.ballast.assembly.preflight;

import static dev.ballast.assembly.flags.Given.flags;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.api.Controller;
import dev.ballast.api.Flag;
import dev.ballast.api.Flags;
import dev.ballast.api.Result;
import dev.ballast.api.client.Catalog;
import dev.ballast.api.object.Json;
import dev.ballast.assembly.flags.Given;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.modules.LoadedModule;
import dev.ballast.assembly.preflight.Finding.Severity;
import dev.ballast.assembly.preflight.StockManager.LeaseState;
import dev.ballast.assembly.preflight.StockManager.MirrorPod;
import dev.ballast.assembly.selection.EnabledControllers.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreflightTest {
  private static final Flag<String> KEY = Flag.text("cluster-signing-key-file", "", "");
  private static final String SIGNER = "certificatesigningrequest-signing-controller";

  /** A Deployment controller, a Job controller, and a signer that needs a key. */
  private static final class Three extends Given.Declares {
    Three() {
      super("deployment-controller", "job-controller");
    }

    @Override
    public List<Controller<?>> controllers() {
      List<Controller<?>> all = new ArrayList<>(super.controllers());
      all.add(Controller.keyed(SIGNER).flags(KEY).runs(_ -> _ -> Result.done()));
      return all;
    }

    @Override
    public Optional<String> skipped(String controller, Flags flags) {
      return Optional.of("it has no key")
          .filter(_ -> controller.equals(SIGNER) && flags.get(KEY).isEmpty());
    }

    @Override
    public void check(String controller, Flags flags) {
      if (controller.equals(SIGNER)) {
        throw new IllegalArgumentException("that is no key");
      }
    }
  }

  private final List<LoadedModule> modules = Given.builtIn(new Three());

  private static MirrorPod pod(String command) {
    Json container = Json.EMPTY.with("command", List.of(command.split(" ", -1)));
    Json pod =
        Json.EMPTY
            .with(List.of("metadata", "name"), "stock")
            .with(List.of("spec", "containers"), List.of(container));
    return StockManager.mirrorPod(pod, ManagerFlags.all(List.of())).orElseThrow();
  }

  private Plan plan(String own, String stock) {
    var manager =
        new StockManager(LeaseState.HELD, List.of(pod("kube-controller-manager " + stock)));
    return Plan.of(flags(own.split(" ", -1)), manager, modules);
  }

  private static String lines(List<Finding> findings, Severity severity) {
    return findings.stream()
        .filter(it -> it.severity() == severity)
        .map(Finding::message)
        .collect(Collectors.joining("\n"));
  }

  @ParameterizedTest
  @CsvSource({
    "v1.29.9, BLOCKER",
    "v1.30.3, WARNING",
    "v1.32.0-eks-1, OK",
    "v1.34.3+rke2r1, OK",
    "v1.35.0, WARNING",
    "v1.36.0, BLOCKER",
    "'', BLOCKER"
  })
  void theServersReleaseIsJudged(String version, Severity expected) {
    assertThat(VersionCheck.of(version).severity()).isEqualTo(expected);
  }

  @Test
  void aWrappersFlagsAreNotTheManagers() {
    MirrorPod kops =
        pod(
            "/go-runner --log-file=/var/log/kube-controller-manager"
                + " /usr/local/bin/kube-controller-manager --v 2 --novel=secret");
    assertThat(kops.flags().texts()).isEqualTo(Map.of("v", "2"));
    assertThat(kops.unknown()).containsExactly("--novel");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v=0                        | --controllers=deployment,job                  | ''
          v=0                        | --controllers=job,selinux-warning-controller  | nowhere: selinux-warning-controller.
          v=0                        | --controllers=job,device-taint-eviction-controller | ''
          v=0                        | --controllers=device-taint-eviction-controller --feature-gates=DRADeviceTaints=true | nowhere: device-taint
          drop-in=true controllers=job | --controllers=job,deployment,route          | nowhere: deployment-controller.
          leader-elect-resource-name=kube-controller-manager | --controllers=csrsigning --cluster-signing-key-file=k | nowhere: certificatesigningrequest-signing
          controllers=deployment     | --controllers=*,-deployment                   | ''
          controllers=deployment     | --controllers=*,-ttl                          | would run deployment-controller. First give kube-controller-manager --controllers=*,-ttl,-deployment-controller
          controllers=deployment     | --controllers=*,-deployment,-ttl              | nowhere: ttl-controller.
          controllers=deployment,-ttl | --controllers=*,-deployment,-ttl             | ''
          controllers=deployment,job | --controllers=*,-deployment,-job              | job-controller. Add --later-controllers
          controllers=deployment,job later-controllers=true | --controllers=*,-deployment,-job | ''
          """)
  void aControllerMustRunExactlyOnce(String own, String stock, String blocker) {
    var check = new ControllerCheck(plan(own, stock), new Catalog(List.of(), Set.of(), List.of()));
    String blockers = lines(check.coverage(Optional.empty()), Severity.BLOCKER);
    assertThat(blockers).contains(blocker);
    assertThat(blockers.isEmpty()).as(blockers).isEqualTo(blocker.isEmpty());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --enable-hostpath-provisioner=true     | BLOCKER | --enable-hostpath-provisioner
          --enable-leader-migration=false        | OK      | --enable-leader-migration
          --cloud-provider=external              | OK      | --cloud-provider
          --profiling=true                       | WARNING | --profiling
          --feature-gates=HPAScaleToZero=true    | WARNING | HPAScaleToZero
          --novel=1                              | BLOCKER | --novel
          """)
  void aFlagOfTheStockManagerIsJudgedByWhatIsLostWithoutIt(
      String flag, Severity severity, String named) {
    assertThat(new FlagCheck(plan("v=0", flag), modules).findings())
        .singleElement()
        .matches(it -> it.severity() == severity && it.message().contains(named));
  }

  @Test
  void aMissingKeyBlocksUnlessOnlyAnotherMachinesPodNamesIt(@TempDir Path folder)
      throws IOException {
    String flag = KEY.name() + "=" + folder.resolve("ca.key");
    assertThat(lines(files("v=0", "--" + flag).findings(), Severity.WARNING))
        .contains("ca.key", "control-plane node");
    assertThat(files("v=0", "--" + flag).startable()).hasSize(2);
    assertThat(lines(files("drop-in=true " + flag, "--v=2").findings(), Severity.BLOCKER))
        .contains("cannot be read");

    Files.writeString(folder.resolve("ca.key"), "");
    assertThat(lines(files("v=0", "--" + flag).findings(), Severity.BLOCKER))
        .contains("that is no key");
  }

  private FileCheck files(String own, String stock) {
    Plan plan = plan(own, stock);
    return FileCheck.of(plan, plan.enabled().in(State.ON));
  }

  @Test
  void theVerdictComesFirstAndAnObjectsNameStaysText() {
    var verdict =
        new Verdict(
            "Ballast",
            List.of(Finding.ok("a", "fine"), Finding.blocker("b", "x\u001b[2J")),
            Map.of("gc", Map.of("delete pods", 2)));
    assertThat(verdict.text())
        .startsWith("Do not start Ballast (1 blocker).")
        .contains("  b: x\\u001b[2J", "  gc: delete pods (2)");
    assertThat(verdict.json().at("verdict").text()).isEqualTo("do not");
  }
}
