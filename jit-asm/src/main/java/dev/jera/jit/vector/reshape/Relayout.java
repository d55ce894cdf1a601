package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Gives each lane its own scratch blocks, interleaved so that one element of all is one vector. */
final class Relayout extends CodeRewriter {
  private final Map<Pointer, Pointer> wide = new HashMap<>();
  private final Local lane;
  private final int lanes;

  Relayout(Set<Pointer> scratch, Local lane, int lanes) {
    scratch.forEach(block -> wide.put(block, new Pointer(block.name(), block.element())));
    this.lane = lane;
    this.lanes = lanes;
  }

  /** Where a lane finds an element of such a block. */
  static Term across(Term index, Local lane, int lanes) {
    return Terms.add(Terms.multiply(index, Terms.literal(lanes)), lane);
  }

  @Override
  public Pointer pointer(Pointer pointer) {
    return wide.getOrDefault(pointer, pointer);
  }

  @Override
  public Term term(Term term) {
    return term instanceof Term.Load(Pointer block, Term index) && wide.containsKey(block)
        ? new Term.Load(pointer(block), across(term(index), lane, lanes))
        : super.term(term);
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.Store(Pointer block, Term index, Term value)
        && wide.containsKey(block)) {
      out.store(pointer(block), across(term(index), lane, lanes), term(value));
    } else {
      super.code(code);
    }
  }
}
