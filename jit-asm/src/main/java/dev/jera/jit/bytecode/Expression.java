package dev.jera.jit.bytecode;

import dev.jera.jit.bytecode.Node.Choice;
import dev.jera.jit.bytecode.Node.Comparison;
import dev.jera.jit.bytecode.Node.Junction;
import dev.jera.jit.bytecode.Node.Negation;
import java.util.List;
import org.objectweb.asm.Opcodes;

/**
 * A typed JVM expression. It is a tree, evaluated each time that a statement uses it; {@link
 * MethodBuilder#let} evaluates it once. Operators mean what Java's do, but never widen an operand.
 */
public sealed interface Expression permits Variable, Node {
  Class<?> type();

  static Expression of(boolean value) {
    return of(value ? 1 : 0).cast(boolean.class);
  }

  static Expression of(int value) {
    return Instructions.literal(value);
  }

  static Expression of(long value) {
    return Instructions.literal(long.class, value);
  }

  static Expression of(float value) {
    return Instructions.literal(float.class, value);
  }

  static Expression of(double value) {
    return Instructions.literal(double.class, value);
  }

  /** The null of a type. */
  static Expression none(Class<?> type) {
    return Instructions.plain(type, Opcodes.ACONST_NULL);
  }

  /** Calls the public static method that Java would pick for these arguments. */
  static Expression call(Class<?> owner, String method, Expression... arguments) {
    return Members.call(owner, method, List.of(), List.of(arguments));
  }

  /** Reads a public static field. */
  static Expression field(Class<?> owner, String name) {
    return Members.field(owner, name, List.of());
  }

  static Expression newArray(Class<?> element, Expression length) {
    return Instructions.newArray(element, length);
  }

  /** Calls the public method of this object that Java would pick for these arguments. */
  default Expression invoke(String method, Expression... arguments) {
    return Members.call(type(), method, List.of(this), List.of(arguments));
  }

  /** Reads a public field of this object. */
  default Expression field(String name) {
    return Members.field(type(), name, List.of(this));
  }

  default Expression element(Expression index) {
    return Instructions.element(this, index);
  }

  /** Java's cast, except that a {@code boolean} and the {@code int} 0 or 1 also convert. */
  default Expression cast(Class<?> target) {
    return Instructions.cast(this, target);
  }

  /** This object, which must be of the very class given. HotSpot then knows as much. */
  default Expression exactly(Expression kind) {
    return new Node.Exact(this, kind);
  }

  default Expression plus(Expression other) {
    return Instructions.binary(Opcodes.IADD, this, other);
  }

  default Expression minus(Expression other) {
    return Instructions.binary(Opcodes.ISUB, this, other);
  }

  default Expression times(Expression other) {
    return Instructions.binary(Opcodes.IMUL, this, other);
  }

  default Expression dividedBy(Expression other) {
    return Instructions.binary(Opcodes.IDIV, this, other);
  }

  default Expression remainder(Expression other) {
    return Instructions.binary(Opcodes.IREM, this, other);
  }

  default Expression negated() {
    return Instructions.operation(Opcodes.INEG, this);
  }

  /** Java's {@code &}: both sides are evaluated. */
  default Expression and(Expression other) {
    return Instructions.binary(Opcodes.IAND, this, other);
  }

  default Expression or(Expression other) {
    return Instructions.binary(Opcodes.IOR, this, other);
  }

  default Expression xor(Expression other) {
    return Instructions.binary(Opcodes.IXOR, this, other);
  }

  /** The count of this and the other shifts is an {@code int}. */
  default Expression shiftLeft(Expression count) {
    return Instructions.operation(Opcodes.ISHL, this, count);
  }

  default Expression shiftRight(Expression count) {
    return Instructions.operation(Opcodes.ISHR, this, count);
  }

  default Expression shiftRightUnsigned(Expression count) {
    return Instructions.operation(Opcodes.IUSHR, this, count);
  }

  default Expression equalTo(Expression other) {
    return new Comparison(Opcodes.IFEQ, this, other);
  }

  default Expression lessThan(Expression other) {
    return new Comparison(Opcodes.IFLT, this, other);
  }

  default Expression atMost(Expression other) {
    return new Comparison(Opcodes.IFLE, this, other);
  }

  default Expression not() {
    return new Negation(this);
  }

  /** Java's {@code &&}. */
  default Expression andThen(Expression other) {
    return new Junction(false, this, other);
  }

  /** Java's {@code ||}. */
  default Expression orElse(Expression other) {
    return new Junction(true, this, other);
  }

  /** Evaluates both values and keeps one, which HotSpot can do with a conditional move. */
  default Expression select(Expression then, Expression otherwise) {
    return new Choice(this, then, otherwise);
  }
}
