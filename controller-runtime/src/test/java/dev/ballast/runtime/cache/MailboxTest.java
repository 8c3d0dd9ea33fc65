package dev.ballast.runtime.cache;

import static dev.ballast.runtime.cache.Entries.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class MailboxTest {
  private final CompletableFuture<Boolean> free = new CompletableFuture<>();
  private final BlockingQueue<Long> heard = new LinkedBlockingQueue<>();
  private final Store.Subscriber listener =
      new Mailbox("test")
          .subscriber((_, after) -> {
            free.join();
            heard.add(after.version());
          });

  private List<Long> deliver(int changes) throws InterruptedException {
    for (int version = 1; version <= changes; version++) {
      listener.changed(entry("a", "1", version - 1), entry("a", "1", version));
    }
    free.complete(true);
    List<Long> versions = new ArrayList<>();
    do {
      versions.add(heard.take());
    } while (versions.getLast() < changes);
    return versions;
  }

  @Test
  void aListenerHearsOfEveryStateThatAReconcileMayHaveRead() throws InterruptedException {
    assertThat(deliver(3)).containsExactly(1L, 2L, 3L);
  }

  @Test
  void aListenerThatHangsHasABoundedBacklog() throws InterruptedException {
    assertThat(deliver(2 * Mailbox.BACKLOG)).isSorted().hasSizeLessThan(Mailbox.BACKLOG + 3);
  }
}
