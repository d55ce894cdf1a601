package dev.jera.lower;

import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.lessOrEqual;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.min;
import static dev.jera.imp.Terms.product;

import dev.jera.imp.Code;
import dev.jera.imp.Code.Alias;
import dev.jera.imp.Code.Allocate;
import dev.jera.imp.Code.Assign;
import dev.jera.imp.Code.For;
import dev.jera.imp.Code.If;
import dev.jera.imp.Code.While;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;

/**
 * Makes the code of a point fit for a thread that cannot allocate. An array whose size only the
 * point knows gets a fixed amount of room, and a point that needs more skips the rest of its code.
 */
final class BoundedAllocations extends CodeRewriter {
  /** In elements. A longer array is worth kernels of its own. */
  private static final long ROOM = 2048;

  private final Local fits = new Local("fits", Primitive.BOOL);
  private final Set<Slot> varying;

  private BoundedAllocations(Set<Slot> varying) {
    this.varying = varying;
  }

  static List<Code> of(List<Code> point, List<? extends Term> indices) {
    var varying = new HashSet<>(Usage.of(point).written());
    varying.addAll(Usage.in(walker -> indices.forEach(walker::term)).read());
    var bounding = new BoundedAllocations(varying);
    return Lists.concat(bounding.startingValues(point), bounding.block(point));
  }

  /**
   * Code that may be skipped no longer certainly assigns anything, so each slot starts with a
   * value.
   */
  private List<Code> startingValues(List<Code> point) {
    var starts = new LinkedHashMap<Slot, Runnable>();
    new CodeWalker() {
      @Override
      public void code(Code code) {
        if (code instanceof Assign(Local target, _)) {
          starts.put(target, () -> out.assign(target, literal(target.type(), 0)));
        } else if (code instanceof Alias(Pointer target, _)) {
          starts.put(
              target,
              () -> out.emit(new Alias(target, out.allocate("none", target.element(), List.of()))));
        }
        super.code(code);
      }
    }.block(point);
    return out.block(
        () -> {
          out.assign(fits, TRUE);
          starts.values().forEach(Runnable::run);
        });
  }

  /** What follows a statement that may give up runs only if it has not. */
  @Override
  public List<Code> block(List<Code> block) {
    var pieces = new ArrayList<Code>();
    for (int from = 0, to = 1; from < block.size(); to++) {
      if (to == block.size() || mayGiveUp(block.get(to - 1))) {
        List<Code> piece = super.block(block.subList(from, to));
        pieces.addAll(from == 0 ? piece : whileFitting(piece));
        from = to;
      }
    }
    return pieces;
  }

  @Override
  public void code(Code code) {
    if (!mayGiveUp(code)) {
      out.emit(code);
      return;
    }
    switch (code) {
      case Allocate(Pointer target, List<Term> shape) -> {
        Term elements = product(Lists.map(shape, size -> min(size, literal(ROOM + 1))));
        out.assign(fits, lessOrEqual(elements, literal(ROOM)));
        out.emit(new Allocate(target, List.of(literal(ROOM))));
      }
      case For loop -> out.emit(loop.withBody(whileFitting(block(loop.body()))));
      case While loop -> out.emit(new While(and(fits, loop.condition()), block(loop.body())));
      default -> super.code(code);
    }
  }

  private List<Code> whileFitting(List<Code> code) {
    return List.of(new If(fits, code, List.of()));
  }

  private boolean mayGiveUp(Code code) {
    return Usage.contains(
        List.of(code),
        inner ->
            inner instanceof Allocate allocate
                && !Collections.disjoint(
                    Usage.in(walker -> walker.terms(allocate.shape())).read(), varying));
  }
}
