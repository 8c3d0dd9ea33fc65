package dev.ballast.runtime.cache;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.ballast.runtime.wire.Codec;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A model kept as its wire bytes, a third of its size. Most are rarely read, as old ReplicaSets
 * are, and a busy one stays decoded from one garbage collection to the next.
 */
final class EncodedModel {
  private final Message prototype;
  private final ByteString bytes;
  private volatile @Nullable WeakReference<Message> decoded;

  EncodedModel(Message prototype, ByteString bytes) {
    this.prototype = prototype;
    this.bytes = bytes;
  }

  Message model() {
    WeakReference<Message> last = decoded;
    Message model = last == null ? null : last.get();
    if (model == null) {
      model = Codec.parse(prototype, bytes);
      decoded = new WeakReference<>(model);
    }
    return model;
  }
}
