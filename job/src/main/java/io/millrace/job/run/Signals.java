package io.millrace.job.run;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;

/** Where requests to stop come from. */
public interface Signals {
  /** Ctrl-C and kill. A shutdown hook will not do, as Flink's own hooks would run beside it. */
  Signals OF_PROCESS = Signals::handleInProcess;

  void onStopRequest(Runnable handler);

  /** By reflection, because javac's warning about {@code sun.misc.Signal} cannot be suppressed. */
  private static void handleInProcess(Runnable handler) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> signalHandler = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(handler);
      Object proxy =
          MethodHandleProxies.asInterfaceInstance(
              signalHandler, MethodHandles.dropArguments(run, 0, signal));
      for (String name : List.of("INT", "TERM")) {
        signal
            .getMethod("handle", signal, signalHandler)
            .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this Java runtime lacks the module jdk.unsupported", e);
    }
  }
}
