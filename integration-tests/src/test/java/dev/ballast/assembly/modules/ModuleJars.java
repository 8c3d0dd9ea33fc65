package dev.ballast.assembly.modules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.tools.ToolProvider;

/**
 * Builds third parties' jars, sound and faulty. The module in them copies its library's greeting
 * into each ConfigMap that is named {@code wanted}. A resource tells it its name and its fault.
 */
public final class ModuleJars {
  private static final String ENTRY =
      """
      package sample;

      import dev.ballast.api.*;
      import dev.ballast.api.object.*;
      import java.util.List;

      public class Entry implements ControllerModule {
        final String name = library.Greeting.read("/name");
        final String fault = library.Greeting.read("/fault");

        public List<Controller<?>> controllers() {
          if (fault.equals("throws")) throw new IllegalStateException("no licence key");
          if (fault.equals("overflows")) return controllers();
          if (fault.equals("hangs")) java.util.concurrent.locks.LockSupport.park();
          var kind = Kinds.CONFIG_MAP;
          var declared = Controller.of(name, kind).may(kind, "update");
          if (fault.equals("finalizes")) declared.finalizer("example.com/greeted");
          return List.of(declared.runs(term -> {
            if (fault.equals("wiring")) throw new IllegalStateException("no database");
            String greeting = library.Greeting.read("greeting");
            term.metrics().gauge(name + "_greeting_length", "Its length.", greeting::length);
            term.peers().offer(Runnable.class, () -> {});
            return map -> {
              if (map.getMetadata().getName().equals("wanted")
                  && !greeting.equals(map.getDataMap().get(name))) {
                term.writer().update(kind, map.toBuilder().putData(name, greeting).build());
              }
              return Result.done();
            };
          }));
        }

        public String toString() {
          return library.Greeting.read("greeting");
        }
      }
      """;
  private static final String LIBRARY =
      """
      package library;

      public class Greeting {
        public static String read(String resource) {
          try (var in = Greeting.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes());
          } catch (java.io.IOException e) {
            throw new java.io.UncheckedIOException(e);
          }
        }
      }
      """;
  private static final Map<String, byte[]> CLASSES = compile();

  private final Map<String, String> headers = new HashMap<>();
  private final Map<String, String> resources = new HashMap<>();

  private ModuleJars() {}

  /** A sound module. It exports and imports its library, as bnd does by default. */
  public static ModuleJars named(String name) {
    var jar = new ModuleJars();
    jar.resources.put("name", name);
    return jar.header("Bundle-ManifestVersion", "2")
        .header("Bundle-SymbolicName", name)
        .header("Bundle-Version", "1.0.0")
        .header("Ballast-Module", "sample.Entry")
        .header("Export-Package", "library")
        .importing("dev.ballast.api;version=\"[1.0,2)\"")
        .greeting("hello")
        .fault("none");
  }

  /** Sets a manifest header; null removes it. */
  public ModuleJars header(String name, String value) {
    headers.compute(name, (_, _) -> value);
    return this;
  }

  public ModuleJars importing(String api) {
    return header(
        "Import-Package",
        api
            + ",dev.ballast.api.client,dev.ballast.api.object,io.kubernetes.client.proto,com.google.protobuf,library");
  }

  public ModuleJars greeting(String text) {
    resources.put("library/greeting", text);
    return this;
  }

  /**
   * One of {@code throws}, {@code overflows}, {@code hangs}, {@code wiring} and {@code finalizes}.
   */
  public ModuleJars fault(String fault) {
    resources.put("fault", fault);
    return this;
  }

  public byte[] bytes() {
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    headers.forEach(manifest.getMainAttributes()::putValue);
    Map<String, byte[]> entries = new HashMap<>(CLASSES);
    resources.forEach((name, text) -> entries.put(name, text.getBytes(UTF_8)));
    var bytes = new ByteArrayOutputStream();
    try (var jar = new JarOutputStream(bytes, manifest)) {
      jar.setLevel(0);
      for (var entry : entries.entrySet()) {
        jar.putNextEntry(new JarEntry(entry.getKey()));
        jar.write(entry.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Puts the jar in place by a rename, as a careful operator does. */
  public void saveAs(Path file) throws IOException {
    Files.move(Files.write(file.resolveSibling(".next"), bytes()), file, ATOMIC_MOVE);
  }

  /** Lets {@code modules} see the folder twice, after which it acts. */
  public static void settle(Modules modules) {
    modules.poll();
    modules.poll();
  }

  private static Map<String, byte[]> compile() {
    try {
      Path folder = Files.createTempDirectory(Path.of("target"), "module");
      String entry = Files.writeString(folder.resolve("Entry.java"), ENTRY).toString();
      String library = Files.writeString(folder.resolve("Greeting.java"), LIBRARY).toString();
      assertThat(
              ToolProvider.getSystemJavaCompiler()
                  .run(null, null, null, "-proc:none", "-d", folder.toString(), entry, library))
          .isZero();
      Map<String, byte[]> classes = new HashMap<>();
      for (String name : List.of("sample/Entry.class", "library/Greeting.class")) {
        classes.put(name, Files.readAllBytes(folder.resolve(name)));
      }
      return classes;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
