package dev.ballast.assembly.command;

import dev.ballast.api.client.ApiException;
import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.CoreFlags;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.flags.Preview;
import dev.ballast.assembly.logging.Log;
import dev.ballast.assembly.logging.LogFormat;
import dev.ballast.assembly.manager.Contact;
import dev.ballast.assembly.manager.StopSignal;
import dev.ballast.assembly.manager.Supervisor;
import dev.ballast.assembly.modules.Bundles;
import dev.ballast.assembly.modules.ModuleFolder;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.assembly.text.Release;
import dev.ballast.assembly.text.Visible;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.connection.ConnectionException;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** One run of the binary. Felix, the parser and the TLS handshake start side by side. */
public final class Invocation {
  private final Terminal terminal = Terminal.standard();
  private final StopSignal stop = new StopSignal();
  private final CompletableFuture<Bundles> bundles = inBackground("felix-start", Bundles::new);
  private final String[] arguments;
  private GivenFlags flags = new GivenFlags(Map.of());
  private LogFormat format = LogFormat.TEXT;

  private Invocation(String[] arguments) {
    this.arguments = arguments;
  }

  /** Runs the manager or a command, and returns the exit status. */
  public static int run(String... arguments) {
    var invocation = new Invocation(arguments);
    int status = 1;
    try {
      status = invocation.dispatch();
    } catch (RuntimeException | LinkageError e) {
      invocation.report(e);
    } finally {
      invocation.finish(status);
    }
    return status;
  }

  private int dispatch() {
    Preview preview = Preview.of(arguments);
    flags = preview.flags();
    format = flags.get(CoreFlags.LOGGING_FORMAT);
    Log.configure(flags.get(CoreFlags.VERBOSITY), format);
    if (preview.unmatched().isEmpty() && flags.get(Preview.VERSION)) {
      terminal.out().println("Ballast " + Release.version());
      return 0;
    }
    Supplier<Connection> connection = () -> Contact.greet(flags);
    if (preview.runsManager()) {
      stop.listen();
      connection = inBackground("connect", () -> Contact.greet(preview.flags()))::join;
    }
    Modules modules = loadModules();
    if (!preview.isComplete()) {
      ParseResult parsed = parse(preview, modules);
      if (CommandLine.printHelpIfRequested(parsed)) {
        return 0;
      }
      if (parsed.hasSubcommand()) {
        return new CommandLine.RunLast().execute(parsed);
      }
    }
    stop.listen();
    Supervisor.run(flags, modules, connection, stop);
    return 0;
  }

  private Modules loadModules() {
    boolean modulesOnly = flags.get(CoreFlags.MODULES_ONLY);
    if (modulesOnly && flags.nonEmpty(CoreFlags.MODULES_DIR).isEmpty()) {
      throw new CommandException("--modules-only needs --modules-dir");
    }
    Bundles started = bundles.join();
    return new Modules(
        started,
        modulesOnly ? List.of() : started.loadBuiltIn(),
        flags.path(CoreFlags.MODULES_DIR).map(ModuleFolder::new));
  }

  private ParseResult parse(Preview preview, Modules modules) {
    var commands = new Commands(modules, new ClusterSession(() -> flags, terminal), () -> flags);
    var grammar =
        new Grammar(
            ManagerFlags.all(modules.controllers()),
            preview.runsManager() ? Map.of() : commands.forWords(preview.unmatched()));
    if (preview.runsManager() && flags.nonEmpty(CoreFlags.MODULES_DIR).isPresent()) {
      grammar.keepForLaterModules(preview.unmatched());
    }
    ParseResult parsed = grammar.parse(terminal, arguments);
    flags = grammar.given(parsed);
    return parsed;
  }

  /** What the user can put right gets one line. Anything else is a bug, and keeps its trace. */
  private void report(Throwable failure) {
    switch (failure) {
      case CompletionException _, ExecutionException _ when failure.getCause() != null ->
          report(failure.getCause());
      case ParameterException misuse -> report(Grammar.explain(misuse));
      case CommandException _, ConnectionException _, ApiException _, InvalidPathException _ -> {
        String cause = String.valueOf(failure.getMessage());
        if (format == LogFormat.JSON) {
          LoggerFactory.getLogger(Invocation.class).error(cause);
        } else {
          terminal.err().println("ballast: " + Visible.line(cause));
        }
      }
      default -> LoggerFactory.getLogger(Invocation.class).error("Ballast failed", failure);
    }
  }

  private void finish(int status) {
    terminal.flush();
    bundles.thenAccept(Bundles::close).exceptionally(_ -> null).join();
    stop.finished(status);
  }

  private static <T> CompletableFuture<T> inBackground(String name, Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, Thread.ofPlatform().daemon().name(name)::start);
  }
}
