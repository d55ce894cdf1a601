/**
 * Decides whether a program is well typed, and gives its typed tree.
 *
 * <p>The input is the source of a root file and an {@link dev.jera.check.Importer}; the output is a
 * {@link dev.jera.typed.TypedProgram}, or a {@link dev.jera.diagnostic.Rejection} for the first
 * error. {@link dev.jera.check.Checker} is the way in. There are three layers:
 *
 * <ol>
 *   <li>{@code ModuleChecker} goes through the declarations of each file. It gives every member of
 *       every module a symbol of its own, and records as {@code Step}s what the symbols stand for.
 *   <li>{@code Definitions} checks one {@code def} at a time: an {@code Inference} finds its types
 *       and sizes, {@code Validation} and {@code Consumption} apply the rules that need them known.
 *   <li>{@code ModuleLinker} runs the steps and copies the definitions that the entry points reach.
 * </ol>
 *
 * <p>Note [Births]. Each inference has a clock, and everything that it binds or invents is stamped
 * with its birth. A variable of inference may be solved only in terms of names born before it,
 * since no others are in scope where it stands; solving makes the variables in the solution as old
 * as the one solved. What is born after a mark is what belongs to the construct that took the mark,
 * and must not appear in its type. Unknown sizes are exempt from the first rule, since they are
 * born in arguments that are evaluated before the function; {@code Validation} checks them instead.
 *
 * <p>Only an inference in progress changes anything, and the tree that it gives mentions none of
 * its variables. So the checked prelude is shared between threads.
 */
@NullMarked
package dev.jera.check;

import org.jspecify.annotations.NullMarked;
