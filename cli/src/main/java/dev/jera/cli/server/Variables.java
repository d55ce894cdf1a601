package dev.jera.cli.server;

import dev.jera.cli.data.BadInput;
import dev.jera.cli.data.Data;
import dev.jera.cli.data.Typed;
import dev.jera.core.ValueType;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Types;
import dev.jera.runtime.Value;
import dev.jera.util.Lists;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The server's variables. A consumed one keeps its name until it is freed. */
final class Variables implements AutoCloseable {
  private final Supplier<Executable> executable;
  private final Map<String, Optional<Typed<Value>>> values = new TreeMap<>();

  Variables(Supplier<Executable> executable) {
    this.executable = executable;
  }

  Typed<Value> get(String name) {
    return slot(name)
        .orElseThrow(() -> new BadInput("the variable " + name + " has been consumed"));
  }

  Typed<Value> get(String name, ValueType type) {
    Typed<Value> value = get(name);
    if (!Types.identity(value.type()).equals(Types.identity(type))) {
      throw new BadInput(
          "%s has type %s, not %s"
              .formatted(name, Catalogue.name(value.type()), Catalogue.name(type)));
    }
    return value;
  }

  /** A variable's value on the host, valid while the variable is unchanged. */
  Typed<Data> view(String name, Arena arena) {
    Typed<Value> value = get(name);
    return new Typed<>(value.type(), Lists.map(value.leaves(), leaf -> Data.viewOf(leaf, arena)));
  }

  /** The leaves of several variables, which must have the given types. */
  List<Data> leaves(List<String> names, List<ValueType> types, Arena arena) {
    return Lists.flatMap(
        Lists.zip(names, types, this::get),
        value -> Lists.map(value.leaves(), leaf -> Data.viewOf(leaf, arena)));
  }

  void requireFresh(List<String> names) {
    var seen = new HashSet<String>();
    for (String name : names) {
      if (values.containsKey(name) || !seen.add(name)) {
        throw new BadInput("the variable " + name + " already exists");
      }
    }
  }

  /** Takes a value over, under a name that is known to be fresh. */
  void adopt(String name, Typed<Value> value) {
    values.put(name, Optional.of(value));
  }

  /** Makes variables that hold copies: all of them, or none. */
  void define(List<String> names, List<Typed<Data>> contents) {
    requireFresh(names);
    var leaves = new ArrayList<Value>();
    try {
      Lists.flatMap(contents, Typed::leaves)
          .forEach(leaf -> leaves.add(leaf.upload(executable.get())));
    } catch (Failure failure) {
      Value.close(leaves, List.of());
      throw failure;
    }
    Lists.pairwise(names, Typed.split(Lists.map(contents, Typed::type), leaves), this::adopt);
  }

  void define(String name, ValueType type, List<Data> leaves) {
    define(List.of(name), List.of(new Typed<>(type, leaves)));
  }

  /** Frees what a consumed variable holds, except for buffers that have become results. */
  void consume(String name, List<Value> results) {
    Value.close(get(name).leaves(), results);
    values.put(name, Optional.empty());
  }

  void rename(String from, String to) {
    requireFresh(List.of(to));
    values.put(to, slot(from));
    values.remove(from);
  }

  void free(String name) {
    slot(name).ifPresent(value -> Value.close(value.leaves(), List.of()));
    values.remove(name);
  }

  @Override
  public void close() {
    List.copyOf(values.keySet()).forEach(this::free);
  }

  private Optional<Typed<Value>> slot(String name) {
    Optional<Typed<Value>> slot = values.get(name);
    if (slot == null) {
      throw new BadInput("there is no variable " + name);
    }
    return slot;
  }
}
