package dev.ballast.batch;

import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;

/** Builds models from protobuf's text format, which suits a table's cell. */
public final class Models {
  private Models() {}

  public static <B extends Message.Builder> B merged(B builder, String text) {
    try {
      TextFormat.merge(text == null ? "" : text, builder);
      return builder;
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(text, e);
    }
  }
}
