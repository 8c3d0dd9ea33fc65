package dev.ballast.storage;

import com.google.protobuf.Message;
import dev.ballast.api.client.ApiException;
import dev.ballast.api.client.Patch;
import dev.ballast.api.object.Json;
import dev.ballast.api.object.Key;
import dev.ballast.api.object.Kind;
import dev.ballast.api.object.Kinds;
import dev.ballast.api.object.Metadata;
import dev.ballast.storage.shared.StorageKinds;
import io.kubernetes.client.proto.V1;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Plays the API server's part in the writes that the binder and attaching make. */
public final class FakeWrites implements InvocationHandler {
  /** What befalls a write. */
  public enum Fault {
    NONE,
    REFUSED,
    REPLY_LOST,
    /** It times out, and is stored only by {@link #landLateWrites}. */
    LATE
  }

  public volatile Supplier<Fault> faults = () -> Fault.NONE;
  public final AtomicInteger sent = new AtomicInteger();
  private final List<Runnable> late = new ArrayList<>();
  private final FakeStore store;

  FakeWrites(FakeStore store) {
    this.store = store;
  }

  @Override
  public synchronized Object invoke(Object proxy, Method method, Object[] arguments) {
    if (method.getName().equals("updateStatus") && arguments[1].equals(arguments[2])) {
      return arguments[1];
    }
    sent.incrementAndGet();
    switch (faults.get()) {
      case NONE -> {
        return apply(method.getName(), arguments);
      }
      case REFUSED -> {}
      case REPLY_LOST -> apply(method.getName(), arguments);
      case LATE -> late.add(() -> apply(method.getName(), arguments));
    }
    throw new ApiException(504, "Timeout", "no answer");
  }

  public void landLateWrites() {
    for (Runnable write : late) {
      try {
        write.run();
      } catch (ApiException _) {
        // It has been overtaken, and nobody waits for the answer.
      }
    }
    late.clear();
  }

  private Object apply(String verb, Object[] arguments) {
    return switch (verb) {
      case "create" -> replace((Kind<?>) arguments[0], (Message) arguments[1], "AlreadyExists");
      case "update" -> replace((Kind<?>) arguments[0], (Message) arguments[1], "Conflict");
      case "updateStatus" -> replace((Kind<?>) arguments[0], (Message) arguments[2], "Conflict");
      case "patch" -> patchNode((Key) arguments[1], ((Patch) arguments[2]).body());
      case "delete" -> deleteAttachment((Metadata) arguments[1]);
      default -> throw new UnsupportedOperationException(verb);
    };
  }

  private Message replace(Kind<?> kind, Message next, String refusal) {
    Metadata metadata = FakeStore.metadataOf(next);
    Message stored = store.table(kind.type()).get(metadata.key());
    if (!metadata.version().equals(stored == null ? "" : FakeStore.metadataOf(stored).version())) {
      throw new ApiException(409, refusal, "the object has changed");
    }
    return store.put(kind, next);
  }

  private Message patchNode(Key key, Json patch) {
    V1.Node.Builder node = store.of(Kinds.NODE).get(key).orElseThrow().toBuilder();
    node.getMetadataBuilder().setResourceVersion(patch.at("metadata", "resourceVersion").text());
    node.getStatusBuilder().clearVolumesAttached();
    for (Json entry : patch.at("status", "volumesAttached").list()) {
      node.getStatusBuilder()
          .addVolumesAttachedBuilder()
          .setName(entry.at("name").text())
          .setDevicePath(entry.at("devicePath").text());
    }
    return replace(Kinds.NODE, node.build(), "Conflict");
  }

  /** The driver's finalizer keeps it. */
  private boolean deleteAttachment(Metadata attachment) {
    var stored =
        store
            .of(StorageKinds.ATTACHMENT)
            .get(attachment.key())
            .filter(it -> it.getMetadata().getUid().equals(attachment.uid()));
    stored.ifPresent(it ->
        store.put(StorageKinds.ATTACHMENT, Models.with(it, "metadata {deletionTimestamp {}}")));
    return stored.isPresent();
  }
}
