package io.moraine.cli.run;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** While open, catches the signals that would end this process, and passes them on to the job. */
final class Interrupts implements AutoCloseable {
  /** These three have the same numbers on every Unix. */
  enum Signal {
    HUP(1),
    INT(2),
    TERM(15);

    private final int number;

    Signal(int number) {
      this.number = number;
    }

    int exitCode() {
      return 128 + number;
    }
  }

  private static final String KILL = "kill -s \"$0\" \"$1\"";

  // Ctrl-C reaches the terminal's whole foreground group. A second copy would cut short the
  // clean-up that the job began on the first.
  private static final String KILL_UNLESS_IN_FOREGROUND =
      "[ \"$(ps -o pgid= -p \"$1\")\" -eq \"$(ps -o tpgid= -p \"$1\")\" ] || " + KILL;

  private final Map<Signal, Object> formerHandlers = new EnumMap<>(Signal.class);
  private final CompletableFuture<Signal> first = new CompletableFuture<>();
  private @Nullable Process job;

  Interrupts() {
    for (Signal signal : Signal.values()) {
      formerHandlers.put(signal, install(signal, handler(() -> receive(signal))));
    }
  }

  Optional<Signal> received() {
    return Optional.ofNullable(first.getNow(null));
  }

  CompletableFuture<Signal> first() {
    return first;
  }

  synchronized void passOnTo(Process process) {
    job = process;
    received().ifPresent(signal -> send(KILL, signal));
  }

  private synchronized void receive(Signal signal) {
    boolean isFirst = first.complete(signal);
    send(isFirst && signal == Signal.INT ? KILL_UNLESS_IN_FOREGROUND : KILL, signal);
  }

  /** Java itself can send only SIGTERM and SIGKILL. */
  private void send(String script, Signal signal) {
    if (job == null || !job.isAlive()) {
      return;
    }
    try {
      new ProcessBuilder("/bin/sh", "-c", script, signal.name(), Long.toString(job.pid()))
          .redirectError(Redirect.DISCARD)
          .start();
    } catch (IOException e) {
      job.toHandle().destroy();
    }
  }

  @Override
  public void close() {
    formerHandlers.forEach(Interrupts::install);
  }

  // A shutdown hook cannot tell which signal came. sun.misc.Signal can, and is kept in the JDK for
  // that, but naming it draws a compiler warning that cannot be suppressed.
  private static Object install(Signal signal, Object handler) {
    try {
      Class<?> type = Class.forName("sun.misc.Signal");
      return type.getMethod("handle", type, Class.forName("sun.misc.SignalHandler"))
          .invoke(null, type.getConstructor(String.class).newInstance(signal.name()), handler);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JVM cannot catch SIG" + signal, e);
    }
  }

  private static Object handler(Runnable action) {
    try {
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      return MethodHandleProxies.asInterfaceInstance(
          Class.forName("sun.misc.SignalHandler"),
          MethodHandles.dropArguments(run, 0, Object.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JVM cannot catch signals", e);
    }
  }
}
