package dev.ballast.policy.quota;

import static dev.ballast.policy.Samples.NOW;
import static dev.ballast.policy.Samples.items;
import static dev.ballast.policy.Samples.model;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.ballast.api.cache.Change;
import dev.ballast.api.object.Metadata;
import io.kubernetes.client.proto.Meta;
import io.kubernetes.client.proto.V1;
import io.kubernetes.client.proto.V1Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluatorTest {
  private static final Metadata ANY = Metadata.of(Meta.ObjectMeta.getDefaultInstance());

  /** Text format, in which {@code requests(cpu=1)} stands for an entry of a list of resources. */
  private static <M extends Message> M parse(Class<M> type, String text) {
    return model(
        type, text.replaceAll("\\(([^=]+)=([^)]+)\\)", " { key: '$1' value { string: '$2' } }"));
  }

  private static Charge pod(String text) {
    V1.Pod pod = parse(V1.Pod.class, text);
    return PodCharges.of(Metadata.of(pod.getMetadata()), pod);
  }

  private static String total(String key, Charge... charges) {
    return Evaluator.builtIn(key).orElseThrow().total(List.of(charges), NOW).toString();
  }

  /**
   * In order: {@code app=1}, {@code init=2} or {@code sidecar=3}, with the CPU that each asks for.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          app=1, app=2               |                                                  | 3 | 3
          init=5, init=4, app=1      |                                                  | 5 | 5
          sidecar=1, init=5, app=2   |                                                  | 6 | 6
          init=5, sidecar=1, app=2   |                                                  | 5 | 5
          sidecar=3, init=1, app=2   |                                                  | 5 | 5
          app=1                      | resources { requests(cpu=4) }                    | 4 | 1
          app=1                      | resources { limits(memory=4) }                   | 1 | 1
          app=1                      | overhead(cpu=2)                                  | 3 | 3
                                     | overhead(cpu=2)                                  | 2 | 0
          app=1                      | resources { limits(cpu=4) } overhead(cpu=2)      | 3 | 6
          """)
  void aPodCostsWhatItNeedsAtItsPeak(
      String containers, String more, String requests, String limits) {
    String spec =
        items(containers).stream()
            .map(it ->
                it.replaceAll("=(.*)", " resources { requests(cpu=$1) limits(cpu=$1) } }")
                    .replace("app", "containers {")
                    .replace("init", "initContainers {")
                    .replace("sidecar", "initContainers { restartPolicy: 'Always'"))
            .collect(Collectors.joining(" "));
    Charge pod = pod("spec { %s %s }".formatted(spec, more == null ? "" : more));
    assertThat(List.of(total("cpu", pod), total("requests.cpu", pod), total("limits.cpu", pod)))
        .containsExactly(requests, requests, limits);
  }

  @ParameterizedTest
  @CsvSource({
    "4, 1, 1, Deferred, 4",
    "1, 4, 1, Deferred, 4",
    "1, 1, 4, Deferred, 4",
    "9, 2, 2, Infeasible, 2"
  })
  void aResizeCostsTheLargestSizeThatItMayHave(
      int wanted, int actual, int allocated, String reason, String cost) {
    Charge pod =
        pod(
            """
            spec { containers { name: 'app' resources { requests(cpu=%d) } } }
            status { containerStatuses { name: 'app' resources { requests(cpu=%d) } allocatedResources(cpu=%d) }
                     conditions { type: 'PodResizePending' reason: '%s' } }
            """
                .formatted(wanted, actual, allocated, reason));
    assertThat(total("cpu", pod)).isEqualTo(cost);
  }

  @Test
  void aPodThatEndedOrIsStuckIsOnlyAnObject() {
    String deleted =
        "metadata { deletionTimestamp { seconds: %d } deletionGracePeriodSeconds: 30 }";
    Charge[] pods = {
      pod("status { phase: 'Succeeded' }"),
      pod("status { phase: 'Failed' }"),
      pod(deleted.formatted(NOW.getEpochSecond() - 31)),
      pod(deleted.formatted(NOW.getEpochSecond() - 29)),
      pod("status { phase: 'Pending' }")
    };
    assertThat(List.of(total("pods", pods), total("count/pods", pods))).containsExactly("2", "5");
    assertThat(QuotaTriggers.needsCount(new Change<>(pods[4], pods[0]))).isTrue();
    assertThat(QuotaTriggers.needsCount(new Change<>(pods[0], null))).isTrue();
    assertThat(QuotaTriggers.needsCount(new Change<>(pods[4], pods[3]))).isFalse();
    assertThat(QuotaTriggers.needsCount(new Change<>(null, pods[4]))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "hugepages-2Mi, 4Mi", "requests.hugepages-2Mi, 4Mi", "requests.example.com/gpu, 2",
        "ephemeral-storage, 1G", "limits.ephemeral-storage, 0",
    "limits.example.com/gpu,", "example.com/gpu,", "requests.kubernetes.io/other,",
        "requests.other,", "count/events,"
  })
  void onlyTheKeysThatAdmissionKnowsAreCounted(String key, String expected) {
    Charge pod =
        pod(
            "spec { containers { resources { requests(hugepages-2Mi=4Mi)"
                + " requests(example.com/gpu=2) requests(ephemeral-storage=1G) } } }");
    assertThat(Evaluator.builtIn(key).map(_ -> total(key, pod)))
        .isEqualTo(Optional.ofNullable(expected));
    assertThat(Evaluator.needsCatalog(key)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Terminating               | spec { activeDeadlineSeconds: 9 }   | spec {}
          NotTerminating            | spec {}                             | spec { activeDeadlineSeconds: 9 }
          BestEffort                | status { qosClass: 'BestEffort' }   | status { qosClass: 'Burstable' }
          NotBestEffort             | status { qosClass: 'Guaranteed' }   | status { qosClass: 'BestEffort' }
          PriorityClass             | spec { priorityClassName: 'high' }  | spec {}
          CrossNamespacePodAffinity | spec { affinity { podAffinity { requiredDuringSchedulingIgnoredDuringExecution { namespaces: 'a' } } } } | spec { affinity {} }
          CrossNamespacePodAffinity | spec { affinity { podAntiAffinity { preferredDuringSchedulingIgnoredDuringExecution { podAffinityTerm { namespaceSelector {} } } } } } | spec {}
          """)
  void aScopeSelectsOnlyItsPods(String scope, String inside, String outside) {
    var quota = V1.ResourceQuotaSpec.newBuilder().addScopes(scope).build();
    assertThat(pod(inside).isWithin(quota)).isTrue();
    assertThat(pod(outside).isWithin(quota)).isFalse();
    assertThat(Charge.of(ANY).isWithin(quota)).isFalse();
    assertThat(pod(inside).isWithin(quota.toBuilder().addScopes("VolumeAttributesClass").build()))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "In, gold, '', true",
    "In, slow, gold, true",
    "In, slow, '', false",
    "In, '', '', false",
    "NotIn, gold, '', false",
    "NotIn, gold, slow, true",
    "NotIn, '', '', true",
    "Exists, '', slow, true",
    "Exists, '', '', false",
    "DoesNotExist, '', '', true",
    "DoesNotExist, slow, '', false"
  })
  void aSelectorTestsEachClassOfAClaim(
      String operator, String wanted, String target, boolean selected) {
    var claim =
        model(
            V1.PersistentVolumeClaim.class,
            "spec { volumeAttributesClassName: '%s' } status { modifyVolumeStatus { targetVolumeAttributesClassName: '%s' } }"
                .formatted(wanted, target));
    var quota =
        model(
            V1.ResourceQuotaSpec.class,
            "scopeSelector { matchExpressions { scopeName: 'VolumeAttributesClass' operator: '%s' values: 'gold' } }"
                .formatted(operator));
    assertThat(Charges.ofVolumeClaim(ANY, claim).isWithin(quota)).isEqualTo(selected);
  }

  @ParameterizedTest
  @CsvSource({
    "ClusterIP, true, 0, 0",
    "NodePort, true, 0, 2",
    "LoadBalancer, true, 1, 2",
    "LoadBalancer, false, 1, 1"
  })
  void aServiceCostsItsNodePorts(
      String type, boolean allocate, String balancers, String nodePorts) {
    Charge service =
        Charges.ofService(
            ANY,
            model(
                V1.Service.class,
                "spec { type: '%s' allocateLoadBalancerNodePorts: %s ports { nodePort: 30000 } ports {} }"
                    .formatted(type, allocate)));
    assertThat(
            List.of(
                total("services", service),
                total("services.loadbalancers", service),
                total("services.nodeports", service)))
        .containsExactly("1", balancers, nodePorts);
  }

  @Test
  void aClaimCostsItsLargerSizeInWholeBytes() {
    Charge[] claims =
        Stream.of(
                "spec { storageClassName: 'fast' resources { requests(storage=1Ki) } } status {"
                    + " allocatedResources(storage=2Ki) }",
                "metadata { annotations { key: 'volume.beta.kubernetes.io/storage-class' value:"
                    + " 'old' } } spec { resources { requests(storage=1500m) } }")
            .map(text -> Charges.ofVolumeClaim(ANY, parse(V1.PersistentVolumeClaim.class, text)))
            .toArray(Charge[]::new);
    assertThat(total("requests.storage", claims)).isEqualTo("2050");
    assertThat(total("fast.storageclass.storage.k8s.io/requests.storage", claims)).isEqualTo("2Ki");
    assertThat(total("old.storageclass.storage.k8s.io/persistentvolumeclaims", claims))
        .isEqualTo("1");
  }

  @Test
  void aDeviceClaimCostsTheWorstOfItsAlternatives() {
    Charge claim =
        Charges.ofDeviceClaim(
            ANY,
            model(
                V1Resource.ResourceClaim.class,
                """
                spec { devices {
                  requests { exactly { deviceClassName: 'gpu' allocationMode: 'ExactCount' count: 2 } }
                  requests { firstAvailable { deviceClassName: 'gpu' count: 1 }
                             firstAvailable { deviceClassName: 'gpu' count: 4 }
                             firstAvailable { deviceClassName: 'nic' allocationMode: 'All' } } } }
                """));
    assertThat(total("gpu.deviceclass.resource.k8s.io/devices", claim)).isEqualTo("6");
    assertThat(total("nic.deviceclass.resource.k8s.io/devices", claim)).isEqualTo("32");
  }

  @Test
  void aKeyThatWasNotCountedKeepsItsFigureAndEqualNumbersAreNotRewritten() {
    var quota =
        parse(
            V1.ResourceQuota.class,
            """
            spec { hard(memory=1Gi) hard(secrets=5) hard(services=5) }
            status { hard(memory=1024Mi) hard(secrets=5) hard(services=5) used(memory=1024) used(secrets=3) }
            """);
    assertThat(QuotaStatus.with(quota, Map.of("memory", AmountTest.amount("1Ki")))).isSameAs(quota);
    assertThat(
            Amount.of(
                QuotaStatus.with(quota, Map.of("memory", Amount.ZERO)).getStatus().getUsedMap()))
        .isEqualTo(Map.of("memory", Amount.ZERO, "secrets", Amount.of(3)));
    var narrowed =
        quota.toBuilder().setSpec(quota.getSpec().toBuilder().removeHard("secrets")).build();
    assertThat(QuotaStatus.with(narrowed, Map.of()).getStatus().getUsedMap())
        .containsOnlyKeys("memory");
    assertThat(QuotaExplainer.explain(quota, Map.of()).verdict()).contains("refuses", "services");
    assertThat(QuotaExplainer.explain(narrowed, Map.of()).verdict()).contains("not in force");
  }
}
