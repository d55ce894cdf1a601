/**
 * Turns a {@link dev.jera.typed.TypedProgram} into the core IR, with every run-time check.
 *
 * <p>The elaborator is a partial evaluator. It runs the program on {@link
 * dev.jera.elaborate.Value}s in which records, sums and functions are known, and only scalars and
 * arrays of scalars are left for run time. An operation on those writes a statement.
 *
 * <p>Note [Calls]. Lambdas and the prelude are unfolded where they are applied, and so is any
 * function that gives a function or handles an accumulator, since those cannot cross a call. Other
 * named functions become definitions, one for each choice of types and function arguments, so the
 * output grows with the program and not with its call tree, and recursion ends. Such a definition
 * at first uses the variables that its closures capture, and those of top-level constants, as if
 * they were its own. {@link dev.jera.elaborate.Linking} then passes them in.
 *
 * <p>Note [Sizes at run time]. Every array knows its own shape, so a size in a type is evaluated
 * only where there is no array to read it from: for the rows of an empty literal, an absent
 * payload, a size parameter that is no dimension, or the rows that a map is yet to compute.
 */
@NullMarked
package dev.jera.elaborate;

import org.jspecify.annotations.NullMarked;
