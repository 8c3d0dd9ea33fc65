package dev.ballast.runtime.wire;

import com.google.protobuf.ByteString;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Metadata;
import dev.ballast.api.object.Owner;
import io.kubernetes.client.proto.Meta.ObjectMeta;
import io.kubernetes.client.proto.Meta.OwnerReference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads {@link Metadata} from an encoded ObjectMeta, past its annotations and managed fields. */
final class MetadataDecoder {
  static final Interner<String> WORDS = new Interner<>();
  private static final Interner<Map<String, String>> LABELS = new Interner<>();
  private static final Interner<List<Owner>> OWNERS = new Interner<>();

  private MetadataDecoder() {}

  static Metadata decode(ByteString objectMeta) {
    String namespace = "";
    String name = "";
    String uid = "";
    String version = "";
    long generation = 0;
    Instant created = Instant.EPOCH;
    Instant deleted = null;
    Map<String, String> labels = new HashMap<>();
    List<Owner> owners = new ArrayList<>();
    List<String> finalizers = new ArrayList<>();
    for (var field = new Fields(objectMeta); field.next(); ) {
      switch (field.number()) {
        case ObjectMeta.NAME_FIELD_NUMBER -> name = field.text();
        case ObjectMeta.NAMESPACE_FIELD_NUMBER -> namespace = WORDS.share(field.text());
        case ObjectMeta.UID_FIELD_NUMBER -> uid = field.text();
        case ObjectMeta.RESOURCEVERSION_FIELD_NUMBER -> version = field.text();
        case ObjectMeta.GENERATION_FIELD_NUMBER -> generation = field.integer();
        case ObjectMeta.CREATIONTIMESTAMP_FIELD_NUMBER -> created = field.time();
        case ObjectMeta.DELETIONTIMESTAMP_FIELD_NUMBER -> deleted = field.time();
        case ObjectMeta.LABELS_FIELD_NUMBER -> {
          ByteString label = field.bytes();
          labels.put(
              WORDS.share(Fields.firstText(label, 1)), WORDS.share(Fields.firstText(label, 2)));
        }
        case ObjectMeta.OWNERREFERENCES_FIELD_NUMBER -> owners.add(owner(field.bytes()));
        case ObjectMeta.FINALIZERS_FIELD_NUMBER -> finalizers.add(WORDS.share(field.text()));
        default -> {}
      }
    }
    return new Metadata(
        new Key(namespace, name),
        uid,
        version,
        generation,
        LABELS.share(Map.copyOf(labels)),
        OWNERS.share(List.copyOf(owners)),
        List.copyOf(finalizers),
        created,
        deleted);
  }

  private static Owner owner(ByteString reference) {
    String apiVersion = "";
    String kind = "";
    String name = "";
    String uid = "";
    boolean controller = false;
    boolean blocks = false;
    for (var field = new Fields(reference); field.next(); ) {
      switch (field.number()) {
        case OwnerReference.APIVERSION_FIELD_NUMBER -> apiVersion = WORDS.share(field.text());
        case OwnerReference.KIND_FIELD_NUMBER -> kind = WORDS.share(field.text());
        case OwnerReference.NAME_FIELD_NUMBER -> name = field.text();
        case OwnerReference.UID_FIELD_NUMBER -> uid = field.text();
        case OwnerReference.CONTROLLER_FIELD_NUMBER -> controller = field.integer() != 0;
        case OwnerReference.BLOCKOWNERDELETION_FIELD_NUMBER -> blocks = field.integer() != 0;
        default -> {}
      }
    }
    return new Owner(apiVersion, kind, name, uid, controller, blocks);
  }
}
