/**
 * The typed tree: a checked program with its modules removed.
 *
 * <p>A {@link dev.jera.typed.TypedProgram} is a flat list of the definitions that its entry points
 * reach, the prelude's among them. Each application of a parametric module has its own copies of
 * the definitions. Abstract types are replaced by what they stand for, so a {@link
 * dev.jera.typed.Type.Named} is a type parameter in scope or the intrinsic type {@code acc}.
 * Sections, ascriptions, local opens, {@code &&} and {@code ||} are written in simpler terms, and
 * literals have their final types.
 *
 * <p>Note [Polymorphism]. A definition, global or local, lists its type and size parameters,
 * written or inferred, and each {@link dev.jera.typed.Term.Variable} that names it lists the
 * arguments in the same order. An intrinsic's are in the order of its {@code val}. A definition may
 * have type or size parameters and no others: {@code def sum = reduce (+) 0}.
 *
 * <p>Note [Sizes]. A size is a term of type {@code i64}, to be evaluated where the type stands, and
 * only if it cannot be read off a value. A symbol in a size is bound like any other or, if nobody
 * wrote it, by one of these:
 *
 * <ul>
 *   <li>{@link dev.jera.typed.Term.Measure} and {@link dev.jera.typed.Term.Remember}, whose scope
 *       is not lexical: it is all that is evaluated later in the same function or loop body;
 *   <li>the {@code sizes} of a loop or a {@code let}, which are read off the bound value;
 *   <li>{@link dev.jera.typed.Type.Exists} and the name of a {@link dev.jera.typed.Type.Function}'s
 *       parameter. Such a size has no value outside the type.
 * </ul>
 *
 * <p>A size that cannot be read off a value (that of an empty literal's rows, of an absent payload,
 * or a size argument that no parameter has as a dimension) is bound before it is needed, given this
 * order of evaluation: the arguments of a call from last to first, and then the function; the
 * operands of an infix operator from left to right, and then the operator; anything else as
 * written. Any other size may mention a symbol that is not bound yet.
 */
@NullMarked
package dev.jera.typed;

import org.jspecify.annotations.NullMarked;
