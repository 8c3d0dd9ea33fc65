package dev.ballast.assembly.manager;

import dagger.BindsInstance;
import dagger.Component;
import dagger.Module;
import dagger.Provides;
import dev.ballast.api.command.CommandException;
import dev.ballast.assembly.flags.Configuration;
import dev.ballast.assembly.flags.GivenFlags;
import dev.ballast.assembly.flags.ManagerFlags;
import dev.ballast.assembly.modules.Modules;
import dev.ballast.runtime.ControllerHost;
import dev.ballast.runtime.connection.Connection;
import dev.ballast.runtime.operation.Operation;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.InstantSource;
import javax.inject.Singleton;

/** Builds the manager from its flags, its modules and its connection. */
@Singleton
@Component(modules = Wiring.Parts.class)
interface Wiring {
  Supervisor supervisor();

  @Component.Factory
  interface Factory {
    Wiring create(
        @BindsInstance GivenFlags flags,
        @BindsInstance Modules modules,
        @BindsInstance Connection connection);
  }

  @Module
  interface Parts {
    @Provides
    @Singleton
    static PrometheusRegistry registry() {
      return new PrometheusRegistry();
    }

    @Provides
    @Singleton
    static ControllerHost host(
        GivenFlags flags, Connection connection, PrometheusRegistry registry) {
      return new ControllerHost(
          connection,
          ManagerFlags.host(flags, ManagerFlags.home(flags, connection)),
          registry,
          InstantSource.system());
    }

    @Provides
    static Operation operation(
        GivenFlags flags,
        Connection connection,
        ControllerHost host,
        RunningControllers controllers,
        PrometheusRegistry registry) {
      String home = ManagerFlags.home(flags, connection);
      try {
        return Operation.open(
            connection,
            host,
            registry,
            ManagerFlags.operation(flags, home),
            () -> Configuration.of(flags, controllers.builtIn().running(), home));
      } catch (IllegalArgumentException e) {
        throw new CommandException(String.valueOf(e.getMessage()));
      }
    }
  }
}
