package dev.jera.runtime;

import dev.jera.core.Target;
import dev.jera.imp.ImperativeProgram;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Supplier;

/** A back end that runs the imperative IR, found through {@link java.util.ServiceLoader}. */
public interface Provider {
  /** The name that users give the back end. */
  String name();

  /** The names of the devices that {@link Settings#device()} may pick, by number. */
  default List<String> devices() {
    return List.of();
  }

  /** Finds the machine, or says why it cannot be used. */
  Machine open(Settings settings);

  /** A CPU or a device, with the settings that it was opened under. */
  interface Machine {
    Target target();

    Executable compile(ImperativeProgram program);

    /** The last stages for {@code jera dump}, by name: bytecode, PTX, a report on the kernels. */
    SequencedMap<String, Supplier<String>> stages(ImperativeProgram program);
  }
}
