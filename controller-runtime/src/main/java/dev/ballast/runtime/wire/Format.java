package dev.ballast.runtime.wire;

import dev.ballast.api.object.Form;
import java.util.List;

/** The encoding in which objects are asked for. */
public enum Format {
  PROTOBUF(Format.PROTOBUF_TYPE, Format.PROTOBUF_TYPE),
  JSON(Format.JSON_TYPE, Format.JSON_TYPE),
  METADATA(metadataAs("PartialObjectMetadata"), metadataAs("PartialObjectMetadataList"));

  public static final String PROTOBUF_TYPE = "application/vnd.kubernetes.protobuf";
  public static final String JSON_TYPE = "application/json";

  private final String acceptOne;
  private final String acceptList;

  Format(String acceptOne, String acceptList) {
    this.acceptOne = acceptOne;
    this.acceptList = acceptList;
  }

  /** The encoding that {@code form} is read from. */
  public static Format of(Form<?> form) {
    return switch (form) {
      case Form.Model<?> _, Form.LeanPod _ -> PROTOBUF;
      case Form.Document _, Form.Records<?, ?> _ -> JSON;
      case Form.MetadataOnly _ -> METADATA;
      case Form.Projection<?, ?> projection -> of(projection.source());
    };
  }

  /** The one encoding that all of {@code forms} are read from. */
  public static Format ofAll(List<Form<?>> forms) {
    for (Form<?> form : forms) {
      if (of(form) != METADATA) {
        return of(form);
      }
    }
    return METADATA;
  }

  // An aggregated API may offer neither protobuf nor partial objects.
  private static String metadataAs(String kind) {
    String as = ";as=" + kind + ";g=meta.k8s.io;v=v1,";
    return PROTOBUF_TYPE + as + JSON_TYPE + as + JSON_TYPE;
  }

  /** The Accept header for one object, or a watch. */
  public String acceptOne() {
    return acceptOne;
  }

  /** The Accept header for a list, which is also the reply to deleting a collection. */
  public String acceptList() {
    return acceptList;
  }

  /** Whether a reply that was asked for in {@code other} holds what this format does. */
  public boolean isContainedIn(Format other) {
    return this == METADATA || this == other;
  }
}
