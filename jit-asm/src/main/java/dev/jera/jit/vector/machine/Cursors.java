package dev.jera.jit.vector.machine;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.vector.analysis.Affine;
import dev.jera.jit.vector.analysis.Affines;
import dev.jera.jit.vector.machine.Instruction.Advance;
import dev.jera.jit.vector.machine.Instruction.Broadcast;
import dev.jera.jit.vector.machine.Instruction.For;
import dev.jera.jit.vector.machine.Instruction.Load;
import dev.jera.jit.vector.machine.Instruction.Scalar;
import dev.jera.jit.vector.machine.Instruction.Store;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Does for the addresses in an innermost loop what C2 does not. An access that every turn makes, at
 * an affine index, is rewritten to a constant distance from a pointer that moves on at each turn.
 */
final class Cursors extends CodeRewriter {
  /** Accesses further apart than this many elements get pointers of their own. */
  private static final long NEAR = 1 << 10;

  private final For loop;

  private final Footprint footprint;
  private final Affines affines;
  private final Map<List<?>, Cursor> cursors = new LinkedHashMap<>();
  private final List<Instruction> before = new ArrayList<>();
  private final List<Instruction> steps = new ArrayList<>();

  /** Points at the element that some access starts from, whose index has the given constant. */
  private record Cursor(Pointer pointer, long constant) {}

  private Cursors(For loop, Map<Local, Term> sums) {
    this.loop = loop;
    this.footprint = new Footprint(loop.body());
    this.affines = new Affines(footprint.written());
    sums.forEach(affines::assume);
    affines.enter(loop.index());
  }

  /**
   * What stands for a loop that holds no other. The sums define locals from before it, in order.
   */
  static List<Instruction> run(For loop, Map<Local, Term> sums, List<Instruction> pause) {
    var pass = new Cursors(loop, sums);
    List<Instruction> body = Lists.map(loop.body(), pass::instruction);
    if (pass.cursors.isEmpty()) {
      return List.of(loop);
    }
    var walking =
        new For(loop.index(), loop.from(), loop.to(), Lists.concat(body, pass.steps), pause);
    return Lists.concat(pass.before, List.of(walking));
  }

  @Override
  public Term term(Term term) {
    return term instanceof Term.Load(Pointer pointer, Term index)
        ? place(pointer, index)
        : super.term(term);
  }

  private Instruction instruction(Instruction instruction) {
    if (instruction instanceof Scalar(Code.Assign(Local target, Term value))) {
      if (footprint.isWrittenOnce(target) && !footprint.exposed().contains(target)) {
        affines.define(target, value);
      }
      return new Scalar(new Code.Assign(target, term(value)));
    } else if (instruction instanceof Broadcast broadcast) {
      return new Broadcast(broadcast.target(), term(broadcast.value()));
    } else if (instruction instanceof Load load) {
      Term.Load place = place(load.pointer(), load.index());
      return new Load(load.target(), place.pointer(), place.index(), load.bytes());
    } else if (instruction instanceof Store store) {
      Term.Load place = place(store.pointer(), store.index());
      return new Store(store.value(), place.pointer(), place.index(), store.bytes());
    }
    return instruction;
  }

  private Term.Load place(Pointer pointer, Term index) {
    Optional<Affine> found = affines.of(index).filter(affine -> !affine.isInvariant());
    if (found.isEmpty() || footprint.written().contains(pointer)) {
      return new Term.Load(pointer, super.term(index));
    }
    Affine affine = found.orElseThrow();
    Term stride = affine.factor(loop.index());
    List<?> key = List.of(pointer, stride, affine.invariant());
    Cursor cursor = cursors.get(key);
    if (cursor == null
        || affine.constant() < cursor.constant()
        || (affine.constant() - cursor.constant()) / NEAR != 0) {
      cursor = new Cursor(new Pointer(pointer.name(), pointer.element()), affine.constant());
      cursors.put(key, cursor);
      steps.add(new Advance(cursor.pointer(), cursor.pointer(), stride));
      before.add(
          new Advance(
              cursor.pointer(),
              pointer,
              Terms.add(affine.origin(), Terms.multiply(loop.from(), stride))));
    }
    return new Term.Load(cursor.pointer(), Terms.literal(affine.constant() - cursor.constant()));
  }
}
