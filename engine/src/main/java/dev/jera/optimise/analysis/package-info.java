/**
 * Questions about the core IR that several optimisations ask. Nothing here changes what a program
 * means, and nothing renames a variable.
 */
@NullMarked
package dev.jera.optimise.analysis;

import org.jspecify.annotations.NullMarked;
