package dev.jera.imp;

import dev.jera.imp.Code.Access;
import dev.jera.imp.Code.Allocate;
import dev.jera.imp.Code.Assign;
import dev.jera.imp.Code.Atomic;
import dev.jera.imp.Code.For;
import dev.jera.imp.Code.If;
import dev.jera.imp.Code.Store;
import dev.jera.imp.Code.While;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Writes statements into the innermost open block. */
public final class CodeBuilder {
  private List<Code> current = new ArrayList<>();

  public void emit(Code code) {
    current.add(code);
  }

  public void emit(List<Code> code) {
    current.addAll(code);
  }

  /** The statements that the action writes, kept out of the current block. */
  public List<Code> block(Runnable action) {
    List<Code> outer = current;
    List<Code> inner = new ArrayList<>();
    current = inner;
    action.run();
    current = outer;
    return inner;
  }

  public void assign(Local target, Term value) {
    emit(new Assign(target, value));
  }

  /** Assigns all the values as if at once. */
  public void assign(List<Local> targets, List<? extends Term> values) {
    List<? extends Term> saved =
        targets.size() == 1 ? values : Lists.map(values, value -> local("next", value));
    Lists.pairwise(targets, saved, (Local target, Term value) -> assign(target, value));
  }

  /** A new local that starts with the value. */
  public Local local(String name, Term value) {
    var local = new Local(name, value.type());
    assign(local, value);
    return local;
  }

  /** The value, computed here unless it is a literal or a local already. */
  public Term let(String name, Term value) {
    return value instanceof Local || value instanceof Term.Literal ? value : local(name, value);
  }

  /** A new pointer to the same block. */
  public Pointer alias(Pointer source) {
    var pointer = new Pointer(source.name(), source.element(), source.space());
    emit(new Code.Alias(pointer, source));
    return pointer;
  }

  public void store(Pointer pointer, Term index, Term value) {
    emit(new Store(pointer, index, value));
  }

  public Pointer allocate(String name, Primitive element, List<Term> shape) {
    var pointer = new Pointer(name, element);
    emit(new Allocate(pointer, shape));
    return pointer;
  }

  public Local atomic(Access access, Pointer pointer, Term index, Term... operands) {
    return atomic(access, pointer, index, 1, List.of(operands)).getFirst();
  }

  /** The same on so many adjacent elements. */
  public List<Local> atomic(
      Access access, Pointer pointer, Term index, int count, List<Term> operands) {
    List<Local> old = Lists.tabulate(count, _ -> new Local("old", pointer.element()));
    emit(new Atomic(access, old, pointer, index, operands));
    return old;
  }

  public void when(Term condition, Runnable then) {
    branch(condition, then, () -> {});
  }

  public void branch(Term condition, Runnable then, Runnable otherwise) {
    if (condition instanceof Term.Literal) {
      (condition.equals(Terms.TRUE) ? then : otherwise).run();
    } else {
      emit(new If(condition, block(then), block(otherwise)));
    }
  }

  /** A loop whose iterations run in order. */
  public void repeat(Term from, Term to, Consumer<Local> body) {
    loop(from, to, false, body);
  }

  /** A loop whose iterations are independent. */
  public void forEach(Term from, Term to, Consumer<Local> body) {
    loop(from, to, true, body);
  }

  public void loop(Term from, Term to, boolean independent, Consumer<Local> body) {
    var index = new Local("i", Primitive.I64);
    emit(new For(index, from, to, independent, List.of(), block(() -> body.accept(index))));
  }

  public void repeatWhile(Term condition, Runnable body) {
    emit(new While(condition, block(body)));
  }
}
