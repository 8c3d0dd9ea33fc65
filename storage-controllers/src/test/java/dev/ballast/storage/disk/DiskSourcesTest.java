package dev.ballast.storage.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ballast.storage.Models;
import io.kubernetes.client.proto.V1;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiskSourcesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          csi {driver: 'd' volumeHandle: 'a^b'}                 | csi/d^a^b
          iscsi {targetPortal: 'san:3260' iqn: 'iqn.x:y' lun: 1} | iscsi/san:3260:iqn.x:y:1
          fc {targetWWNs: ['50a', '50b'] lun: 2}                | fc/[50a 50b]:2
          fc {wwids: ['36a', '36b']}                            | fc/[36a 36b]
          awsElasticBlockStore {volumeID: 'aws://eu-1a/vol-01'} | csi/ebs.csi.aws.com^vol-01
          awsElasticBlockStore {volumeID: 'aws:///vol-01'}      | csi/ebs.csi.aws.com^vol-01
          awsElasticBlockStore {volumeID: 'vol-01'}             | csi/ebs.csi.aws.com^vol-01
          azureDisk {diskURI: '/subscriptions/x' kind: 'Managed'} | csi/disk.csi.azure.com^/subscriptions/x
          azureFile {secretName: 'acct' shareName: 's' secretNamespace: 'n'} | csi/file.csi.azure.com^#acct#s#disk#n
          cinder {volumeID: 'id'}                               | csi/cinder.csi.openstack.org^id
          vsphereVolume {volumePath: '[ds] a.vmdk'}             | csi/csi.vsphere.vmware.com^[ds] a.vmdk
          portworxVolume {volumeID: 'id'}                       | csi/pxd.portworx.com^id
          """)
  void aDiskHasTheNameThatTheKubeletGivesIt(String source, String name) {
    Disk disk = diskOf(Models.source(source)).orElseThrow();
    assertThat(disk.uniqueName()).isEqualTo("kubernetes.io/" + name);
    assertThat(Disk.named(disk.uniqueName())).contains(disk);
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', zones/UNSPECIFIED",
    "'', us-east1-b, zones/us-east1-b",
    "us-east1-c, us-east1-b, zones/us-east1-c",
    "'', us-east1-b__us-east1-c, regions/us-east1"
  })
  void aGoogleDisksHandleHoldsItsZoneLabel(String beta, String zone, String location) {
    String labels =
        "metadata {labels {key: 'failure-domain.beta.kubernetes.io/zone' value: '%s'} labels {key: 'topology.kubernetes.io/zone' value: '%s'}}"
            .formatted(beta, zone);
    assertThat(diskOf(labels, Models.source("gcePersistentDisk {pdName: 'pd'}")))
        .contains(
            new Disk.Csi(
                "pd.csi.storage.gke.io", "projects/UNSPECIFIED/" + location + "/disks/pd"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "nfs {}",
        "hostPath {}",
        "local {}",
        "rbd {}",
        "awsElasticBlockStore {volumeID: 'aws://a/b/c'}",
        "azureDisk {kind: 'Shared'}"
      })
  void theseAreNeverAttached(String source) {
    assertThat(diskOf(Models.source(source)).filter(Disk::isAttachable)).isEmpty();
  }

  @Test
  void anAttachmentsNameIsTheHashOfHandleDriverAndNode() {
    assertThat(new Disk.Csi("b", "a").attachmentName("c"))
        .isEqualTo("csi-ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          iscsi {iqn: 'x'}                               | true  | false
          cinder {volumeID: 'x'}                         | false | true
          azureDisk {diskURI: 'x'}                       | false | true
          awsElasticBlockStore {volumeID: 'x'}           | false | true
          gcePersistentDisk {pdName: 'x' readOnly: true} | true  | true
          csi {driver: 'x'}                              |       |
          emptyDir {}                                    |       |
          """)
  void anInlineDiskIsSharedOnlyIfItsKindAllows(String source, Boolean shared, Boolean carriesSpec) {
    Optional<DiskSource> disk =
        DiskSources.inline(
            Models.with(V1.Volume.getDefaultInstance(), "name: 'v' volumeSource {" + source + "}"),
            "shop");
    assertThat(disk.map(DiskSource::shared).orElse(null)).isEqualTo(shared);
    assertThat(disk.map(it -> it.inlineSpec() != null).orElse(null)).isEqualTo(carriesSpec);
  }

  private static Optional<Disk> diskOf(String... more) {
    return DiskSources.of(Models.volume("disk", "1Gi", more)).map(DiskSource::disk);
  }
}
