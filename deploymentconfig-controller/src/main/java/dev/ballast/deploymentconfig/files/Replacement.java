package dev.ballast.deploymentconfig.files;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.ballast.api.command.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** One file's new content. */
record Replacement(Path file, FileText before, FileText after) {
  /** A replacement that only needs a rename, and so does its undoing. */
  private record Staged(Path target, Path fresh, Path backup) {}

  /** Replaces all of the files or, with a {@link CommandException}, none. */
  static void all(List<Replacement> replacements) {
    List<Staged> staged = new ArrayList<>();
    int done = 0;
    try {
      for (Replacement replacement : replacements) {
        replacement.stage(staged);
      }
      for (; done < staged.size(); done++) {
        Files.move(staged.get(done).fresh(), staged.get(done).target(), ATOMIC_MOVE);
      }
    } catch (IOException e) {
      staged.subList(0, done).forEach(Replacement::undo);
      staged.forEach(Replacement::discard);
      throw new CommandException("no file was changed: " + e);
    }
    staged.forEach(Replacement::discard);
  }

  private void stage(List<Staged> staged) throws IOException {
    Path target = file.toRealPath();
    if (!Files.isRegularFile(target) || !Files.isWritable(target)) {
      throw new IOException(file + " is not a writable file");
    }
    if (!Arrays.equals(Files.readAllBytes(target), before.bytes())) {
      throw new IOException(file + " has changed since it was read");
    }
    String stem = ".ballast-" + UUID.randomUUID();
    var copies =
        new Staged(
            target, target.resolveSibling(stem + ".new"), target.resolveSibling(stem + ".old"));
    staged.add(copies);
    Files.copy(target, copies.backup(), COPY_ATTRIBUTES);
    Files.copy(target, copies.fresh(), COPY_ATTRIBUTES);
    Files.write(copies.fresh(), after.bytes(), WRITE, TRUNCATE_EXISTING, SYNC);
  }

  private static void undo(Staged file) {
    try {
      Files.move(file.backup(), file.target(), ATOMIC_MOVE);
    } catch (IOException e) {
      throw new CommandException(
          "only some files were rewritten; their old content is beside them, in .ballast-*.old: "
              + e);
    }
  }

  private static void discard(Staged file) {
    var _ = file.fresh().toFile().delete();
    var _ = file.backup().toFile().delete();
  }
}
