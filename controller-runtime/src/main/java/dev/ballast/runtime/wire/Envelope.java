package dev.ballast.runtime.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.ballast.api.object.Json;
import io.kubernetes.client.proto.Runtime.TypeMeta;
import io.kubernetes.client.proto.Runtime.Unknown;
import java.io.IOException;
import okhttp3.MediaType;
import okhttp3.ResponseBody;

/** Kubernetes' framing of a protobuf object: four magic bytes, then its type and its bytes. */
public final class Envelope {
  static final ByteString MAGIC = ByteString.copyFromUtf8("k8s\0");

  private Envelope() {}

  static boolean isProtobuf(ResponseBody body) {
    MediaType type = body.contentType();
    return type != null && type.subtype().equals("vnd.kubernetes.protobuf");
  }

  static Payload read(ResponseBody body) throws IOException {
    return isProtobuf(body)
        ? open(UnsafeByteOperations.unsafeWrap(body.bytes()))
        : new Payload.Document(Json.parse(body.string()));
  }

  public static Payload.Protobuf open(ByteString framed) {
    if (!framed.startsWith(MAGIC)) {
      throw new IllegalArgumentException("the reply is not a Kubernetes protobuf object");
    }
    ByteString unknown = framed.substring(MAGIC.size());
    ByteString type = Fields.first(unknown, Unknown.TYPEMETA_FIELD_NUMBER);
    return new Payload.Protobuf(
        Fields.firstText(type, TypeMeta.KIND_FIELD_NUMBER),
        Fields.first(unknown, Unknown.RAW_FIELD_NUMBER));
  }

  public static ByteString seal(String apiVersion, Payload.Protobuf object) {
    var type = TypeMeta.newBuilder().setApiVersion(apiVersion).setKind(object.kind());
    var unknown = Unknown.newBuilder().setTypeMeta(type).setRaw(object.bytes()).build();
    return MAGIC.concat(unknown.toByteString());
  }
}
