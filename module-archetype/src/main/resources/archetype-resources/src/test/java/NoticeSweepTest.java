package ${package};

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ballast.api.object.Kinds;
import dev.ballast.testkit.Manifest;
import dev.ballast.testkit.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Plays one story again and again, with a crash, a lost reply and a stale cache at each write. */
class NoticeSweepTest {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  @TempDir Path folder;

  @Test
  void noFaultLosesANoticeOrLeavesAFileBehind() {
    cluster
        .sweep(run -> run.controllers(new NoticeModule()).flag("notice-folder", folder.toString()))
        .step(run -> run.create(notice("old")))
        .step(run -> run.delete(Notice.KIND, "old"))
        .step(run -> run.create(notice("new")))
        .invariant(run -> assertTrue(run.find(Notice.KIND, "old").isPresent() || !isPosted(run, "old")))
        .atTheEnd(run -> assertTrue(isPosted(run, "new")))
        .atTheEnd(run -> assertEquals("Hi", run.get(Kinds.CONFIG_MAP, "new-notice").getDataOrThrow("text")))
        .run();
  }

  private static Manifest notice(String name) {
    return Manifest.of(Notice.KIND.type(), name).with("spec.text", "Hi");
  }

  private boolean isPosted(TestCluster run, String name) {
    return Files.exists(folder.resolve(run.namespace() + "_" + name));
  }
}
