package dev.ballast.assembly.text;

import java.io.Console;
import java.util.Optional;

/** Whether a person is watching. */
public final class Tty {
  private Tty() {}

  public static boolean isAttached() {
    return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
  }
}
