package dev.jera.jit.multicore;

import dev.jera.diagnostic.Fault;
import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All that decides what a kernel computes, without its names, places or messages. */
final class Fingerprint extends CodeWalker {
  private final List<Object> tokens = new ArrayList<>();
  private final Map<Slot, Integer> slots = new HashMap<>();
  private final Map<Fault, Integer> faults = new LinkedHashMap<>();
  private boolean selfContained = true;

  Fingerprint(Code.Launch kernel, List<Slot> parameters) {
    parameters.forEach(this::read);
    code(kernel);
  }

  /** Equal for kernels that can share code. */
  List<Object> tokens() {
    return tokens;
  }

  /** They correspond in kernels that can share code. */
  List<Fault> faults() {
    return List.copyOf(faults.keySet());
  }

  /** Whether the kernel needs nothing from its program but its arguments. */
  boolean isSelfContained() {
    return selfContained;
  }

  @Override
  public void block(List<Code> block) {
    tokens.add(block.size());
    super.block(block);
  }

  @Override
  public void code(Code code) {
    tokens.add(code.getClass());
    switch (code) {
      case Code.For loop -> {
        tokens.add(loop.independent());
        loop.scratch().forEach(this::read);
      }
      case Code.Combine combine ->
          tokens.add(List.of(combine.fold().commutative(), combine.fold().scanned()));
      case Code.Check check ->
          tokens.add(faults.computeIfAbsent(check.fault(), _ -> faults.size()));
      case Code.Atomic atomic -> tokens.add(atomic.access());
      case Code.Synchronise kind -> tokens.add(kind);
      case Code.Call _, Code.Table _, Code.GridLaunch _ -> selfContained = false;
      case Code.Launch _ -> selfContained &= tokens.indexOf(code.getClass()) == tokens.size() - 1;
      case Code.Assign _,
          Code.Alias _,
          Code.Store _,
          Code.If _,
          Code.While _,
          Code.Serial _,
          Code.Allocate _,
          Code.Mark _,
          Code.Release _,
          Code.Shuffle _ -> {}
    }
    super.code(code);
  }

  @Override
  public void term(Term term) {
    switch (term) {
      case Term.Apply apply -> tokens.addAll(List.of(apply.operator(), apply.type()));
      case Term.Literal _, Term.Query _ -> tokens.add(term);
      case Term.Load _, Local _ -> tokens.add(term.getClass());
    }
    super.term(term);
  }

  @Override
  protected void read(Slot slot) {
    tokens.add(slots.computeIfAbsent(slot, _ -> slots.size()));
    tokens.add(
        slot instanceof Pointer pointer ? List.of(pointer.element()) : ((Local) slot).type());
  }

  @Override
  protected void write(Slot slot) {
    tokens.add("=");
    read(slot);
  }
}
