package dev.jera.jit.vector.machine;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Usage;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/** What the vector version of one kernel calls. */
public final class Library {
  private final String kernel;
  private final Frame frame = new Frame();
  private final List<Leaf> leaves = new ArrayList<>();
  private final List<Procedure> procedures = new ArrayList<>();

  private final int room;
  private final int failures;

  public Library(String kernel, int room, int failures) {
    this.room = room;
    this.failures = failures;
    this.kernel = kernel;
  }

  /** How many times the usual size a leaf may have. */
  int room() {
    return room;
  }

  /** How many earlier attempts have given a leaf that is too large for HotSpot to compile. */
  int failures() {
    return failures;
  }

  public Frame frame() {
    return frame;
  }

  public List<Leaf> leaves() {
    return leaves;
  }

  public List<Procedure> procedures() {
    return procedures;
  }

  /**
   * Makes scalar code a procedure of what it reads, and of the locals that it updates, and gives
   * the call.
   */
  public Code.Call outline(List<Code> body, List<Local> updated) {
    List<Slot> results = List.copyOf(updated);
    List<Slot> parameters = Lists.concat(Usage.of(body).free(), results);
    var procedure =
        new Procedure(kernel + " scalar " + procedures.size(), parameters, results, body);
    procedures.add(procedure);
    return new Code.Call(procedure.name(), parameters, results);
  }

  public void add(Procedure procedure) {
    procedures.add(procedure);
  }

  Code add(List<Slot> parameters, List<Slot> results, List<Instruction> body) {
    leaves.add(new Leaf(kernel + " vector " + leaves.size(), parameters, results, body));
    return leaves.getLast().call();
  }
}
