package dev.ballast.deployment.rollout;

import static dev.ballast.deployment.rollout.Samples.deployment;
import static dev.ballast.deployment.rollout.Samples.rollout;
import static dev.ballast.deployment.rollout.Samples.template;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.kubernetes.client.proto.Resource.Quantity;
import io.kubernetes.client.proto.V1.PodTemplateSpec;
import io.kubernetes.client.proto.V1Apps.Deployment;
import io.kubernetes.client.proto.V1Apps.ReplicaSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplatesTest {
  @ParameterizedTest
  @CsvSource({"1Gi, 1073741824, true", "1, 1000m, true", "1e3, 1k, true", "1Gi, 1G, false"})
  void quantitiesCompareByValue(String one, String other, boolean equal) {
    assertThat(Templates.areEqual(limited(one), limited(other))).isEqualTo(equal);
  }

  @Test
  void theHashLabelIsIgnoredAndNoOtherIs() {
    PodTemplateSpec.Builder labelled = template("app:1");
    labelled.getMetadataBuilder().putLabels(Templates.HASH_LABEL, "any");
    assertThat(Templates.areEqual(labelled.build(), template("app:1").build())).isTrue();

    labelled.getMetadataBuilder().putLabels("tier", "front");
    assertThat(Templates.areEqual(labelled.build(), template("app:1").build())).isFalse();
  }

  @Test
  void anEmptyStructDiffersFromAnAbsentOne() {
    PodTemplateSpec.Builder empty = template("app:1");
    empty.getSpecBuilder().getAffinityBuilder().clear();

    assertThat(Templates.areEqual(empty.build(), template("app:1").build())).isFalse();
  }

  @Test
  void aNewerServersFieldCountsAndIsCopied() {
    Deployment.Builder newer = deployment(1);
    var field = UnknownFieldSet.Field.newBuilder().addVarint(1).build();
    newer
        .getSpecBuilder()
        .getTemplateBuilder()
        .getSpecBuilder()
        .setUnknownFields(UnknownFieldSet.newBuilder().addField(999, field).build());
    List<ReplicaSet> sets =
        List.of(
            DesiredReplicaSets.first(rollout(deployment(1)), 1),
            DesiredReplicaSets.first(rollout(newer), 1));

    assertThat(Templates.currentAmong(sets, newer.build())).isEqualTo(1);
    assertThat(sets.get(1).getSpec().getTemplate().getSpec().getUnknownFields().hasField(999))
        .isTrue();
  }

  @Test
  void theHashIsTheSameInEveryRelease() {
    assertThat(Templates.hash(template("app:1").build(), 0)).isEqualTo("dbfp88dghl");
    assertThat(Templates.hash(template("app:1").build(), 1)).isEqualTo("wfwcmmpxv4");
  }

  @Test
  void aSetThatAdmissionChangedStaysCurrentUntilSomebodyEditsIt() {
    ReplicaSet.Builder set = DesiredReplicaSets.first(rollout(deployment(1)), 1).toBuilder();
    set.getSpecBuilder().getTemplateBuilder().getMetadataBuilder().putAnnotations("stamped", "yes");
    assertThat(Templates.currentAmong(List.of(set.build()), deployment(1).build())).isZero();

    set.getMetadataBuilder()
        .addManagedFieldsBuilder()
        .setManager("kubectl-edit")
        .getFieldsV1Builder()
        .setRaw(ByteString.copyFromUtf8("{\"f:spec\":{\"f:template\":{}}}"));
    assertThat(Templates.currentAmong(List.of(set.build()), deployment(1).build()))
        .isEqualTo(Fleet.NONE);
  }

  @Test
  void aLongNameIsCutToFit() {
    Deployment.Builder deployment = deployment(1);
    deployment.getMetadataBuilder().setName("a".repeat(253));

    assertThat(DesiredReplicaSets.first(rollout(deployment), 1).getMetadata().getName())
        .matches("a{242}-\\w{10}");
  }

  private static PodTemplateSpec limited(String memory) {
    PodTemplateSpec.Builder template = template("app:1");
    template
        .getSpecBuilder()
        .getContainersBuilder(0)
        .getResourcesBuilder()
        .putLimits("memory", Quantity.newBuilder().setString(memory).build());
    return template.build();
  }
}
