package dev.jera.jit.bytecode;

import dev.jera.diagnostic.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;

/**
 * Writes the body of a method, statement by statement.
 *
 * @param <T> the interface that the method implements
 */
public final class MethodBuilder<T> {
  /** By default HotSpot never compiles a method of more bytes. */
  public static final int LIMIT = 8000;

  /** The limit on a JVM that compiles huge methods. Jumps still fit in two bytes. */
  private static final int HUGE_LIMIT = 30_000;

  private static final int LARGEST_INLINED = 325;

  private final ClassBuilder<T> owner;
  private final Listing listing = new Listing();
  private final List<Variable> parameters = new ArrayList<>();
  private List<Variable> setInScope = new ArrayList<>();

  /** A loop that is being written. */
  public final class Loop {
    private final Label end = new Label();

    private Loop() {}

    public void breakIf(Expression condition) {
      listing.jumpIf(true, condition, end);
    }
  }

  MethodBuilder(ClassBuilder<T> owner) {
    this.owner = owner;
    for (Class<?> type : owner.parameterTypes()) {
      Variable parameter = variable(type);
      parameter.surelySet = true;
      listing.slots.parameter(parameter);
      parameters.add(parameter);
    }
  }

  public Class<T> face() {
    return owner.face();
  }

  public Variable parameter(int position) {
    return parameters.get(position);
  }

  /** An object that HotSpot treats as a constant. The type must be public. */
  public <V> Expression constant(Class<? super V> type, V value) {
    return owner.constant(type, value);
  }

  public Variable variable(Class<?> type) {
    return new Variable(type);
  }

  /** A new variable that starts with the value. */
  public Variable let(Expression value) {
    Variable variable = variable(value.type());
    set(variable, value);
    return variable;
  }

  /** An object is cast to the variable's type. */
  public void set(Variable variable, Expression value) {
    listing.push(Instructions.fit(value, variable.type()));
    listing.store(variable);
    if (!variable.surelySet) {
      variable.surelySet = true;
      setInScope.add(variable);
    }
  }

  public void setElement(Expression array, Expression index, Expression value) {
    run(Instructions.setElement(array, index, value));
  }

  /** Evaluates an expression for its effect. */
  public void run(Expression expression) {
    listing.push(expression);
    listing.pop(expression.type());
  }

  /** Returns what the expression gives, if anything. */
  public void give(Expression result) {
    listing.push(result);
    listing.add(
        result.type() == void.class
            ? Opcodes.RETURN
            : Instructions.opcode(result.type(), Opcodes.IRETURN));
  }

  public void raise(Expression exception) {
    listing.push(exception);
    listing.add(Opcodes.ATHROW);
  }

  public void when(Expression condition, Runnable then) {
    var end = new Label();
    listing.jumpIf(false, condition, end);
    scoped(then);
    listing.place(end);
  }

  public void branch(Expression condition, Runnable then, Runnable otherwise) {
    var end = new Label();
    when(
        condition,
        () -> {
          then.run();
          listing.jump(Opcodes.GOTO, end);
        });
    scoped(otherwise);
    listing.place(end);
  }

  /** Repeats the body until it breaks. */
  public void loop(Consumer<Loop> body) {
    var loop = new Loop();
    listing.loop(
        start -> {
          scoped(() -> body.accept(loop));
          listing.jump(Opcodes.GOTO, start);
        });
    listing.place(loop.end);
  }

  /** Runs the body, and again for as long as the condition then holds. */
  public void repeat(Runnable body, Expression again) {
    listing.loop(
        start ->
            scoped(
                () -> {
                  body.run();
                  listing.jumpIf(true, again, start);
                }));
  }

  public void repeatWhile(Expression condition, Runnable body) {
    loop(
        loop -> {
          loop.breakIf(condition.not());
          body.run();
        });
  }

  /** Pads the method until it is too large for HotSpot to compile again into each caller. */
  public void preventInlining() {
    for (int i = 0; i < LARGEST_INLINED; i++) {
      listing.add(Opcodes.NOP);
    }
  }

  /** Says where the code that follows comes from. Stack frames name the first file given. */
  public void at(Span span) {
    if (owner.claim(span)) {
      var here = new Label();
      listing.place(here);
      listing.add(code -> code.visitLineNumber(span.line(), here));
    }
  }

  /** Ends the method, and says whether it is within the {@link #LIMIT}. */
  public boolean fits() {
    return isWithin(LIMIT);
  }

  /** Ends the method, and says whether this JVM will compile it. */
  public boolean isCompilable() {
    return isWithin(HotSpot.COMPILES_HUGE_METHODS ? HUGE_LIMIT : LIMIT);
  }

  private boolean isWithin(int bytes) {
    // Labels and casts take no bytes, but are never half of a listing.
    return listing.length() < 2 * bytes && owner.assemble(listing) < bytes;
  }

  /** Ends the method and loads it. */
  public T load() {
    owner.assemble(listing);
    return owner.load();
  }

  /** For a loaded method that C2 will meet before it has run: C2 stops at a class not yet seen. */
  public void loadNamedClasses() {
    owner.loadNamedClasses();
  }

  byte[] bytes() {
    owner.assemble(listing);
    return owner.bytes();
  }

  List<Object> constants() {
    return owner.constants();
  }

  /** Runs code that may be skipped, so that what it sets is not surely set afterwards. */
  private void scoped(Runnable body) {
    List<Variable> outer = setInScope;
    setInScope = new ArrayList<>();
    body.run();
    setInScope.forEach(variable -> variable.surelySet = false);
    setInScope = outer;
  }
}
