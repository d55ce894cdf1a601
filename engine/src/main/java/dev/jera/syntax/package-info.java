/**
 * Turns the text of one file into an untyped tree.
 *
 * <p>The input is a {@link dev.jera.diagnostic.Source}; the output is its list of {@link
 * dev.jera.syntax.Declaration}s, or a {@link dev.jera.diagnostic.Rejection} that says what was
 * expected. Names are not resolved: {@code a.b.c} is one {@link dev.jera.syntax.QualifiedName},
 * whether {@code a} is a module or a record. Grouping parentheses leave no node, and a run of
 * {@code let}s is one node, so the tree of a long function is shallow.
 */
@NullMarked
package dev.jera.syntax;

import org.jspecify.annotations.NullMarked;
