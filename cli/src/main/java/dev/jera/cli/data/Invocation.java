package dev.jera.cli.data;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType.Leaf;
import dev.jera.pipeline.Compiled;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Frame;
import dev.jera.runtime.Value;
import dev.jera.util.Lists;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/** An entry point with its arguments in the back end's memory, to be run once or many times. */
public final class Invocation implements AutoCloseable {
  private final Executable executable;
  private final EntryPoint entry;
  private final Executable.Entry code;
  private final List<Data> inputs;
  private final List<Boolean> consumed;
  private final List<Value> arguments = new ArrayList<>();
  private List<Value> results = List.of();
  private boolean hasRun;

  /** Checks the inputs' types. There is one input for each leaf of each parameter. */
  public Invocation(Compiled program, String name, List<Data> inputs) {
    this.executable = program.executable();
    this.entry = entryPoint(program, name);
    this.code = executable.entry(entry);
    this.inputs = inputs;
    this.consumed =
        Lists.flatMap(
            entry.parameters(),
            parameter -> Lists.map(parameter.type().leaves(), _ -> parameter.consumed()));
    requireTypes();
  }

  public static EntryPoint entryPoint(Compiled program, String name) {
    return program.entryPoint(name).orElseThrow(() -> new BadInput(program.missing(name)));
  }

  /** Runs an entry point once, and gives copies of its results. */
  public static List<Data> call(Compiled program, String name, List<Data> inputs, Arena arena) {
    try (var invocation = new Invocation(program, name, inputs)) {
      invocation.run();
      return Lists.map(invocation.results, result -> Data.copyOf(result, arena));
    }
  }

  private void requireTypes() {
    int position = 0;
    for (EntryPoint.Parameter parameter : entry.parameters()) {
      for (Leaf leaf : parameter.type().leaves()) {
        if (position == inputs.size() || !inputs.get(position).leaf().equals(leaf)) {
          throw new BadInput(
              "parameter %s of %s needs a value of type %s, but %s"
                  .formatted(
                      parameter.name(),
                      entry.name(),
                      "[]".repeat(leaf.rank()) + leaf.primitive(),
                      position == inputs.size()
                          ? "the input has ended"
                          : "the input has " + inputs.get(position).type()));
        }
        position++;
      }
    }
    if (position < inputs.size()) {
      throw new BadInput(
          "the input has %s values, but %s takes %s"
              .formatted(inputs.size(), entry.name(), position));
    }
  }

  /** Gives the nanoseconds that the call took, which leave out copying the arguments. */
  public long run() {
    Value.close(results, arguments);
    results = List.of();
    for (int i = 0; i < inputs.size(); i++) {
      if (i == arguments.size()) {
        arguments.add(inputs.get(i).upload(executable));
      } else if (hasRun && consumed.get(i) && arguments.get(i) instanceof Value.Array array) {
        inputs.get(i).writeTo(array.buffer());
      }
    }
    hasRun = true;
    Frame frame = Frame.of(entry, arguments);
    long start = System.nanoTime();
    code.call(frame);
    long elapsed = System.nanoTime() - start;
    results = frame.results(entry);
    return elapsed;
  }

  /** The results of the last run, valid until the next one. */
  public List<Data> results(Arena arena) {
    return Lists.map(results, result -> Data.viewOf(result, arena));
  }

  @Override
  public void close() {
    Value.close(results, arguments);
    Value.close(arguments, List.of());
  }
}
