/**
 * Values outside a program: Futhark's text and binary formats, random values, comparison, and calls
 * that take and give such values. All offsets are {@code long}, so arrays may exceed 2 GiB. Memory
 * comes from an arena that the caller names, and malformed input throws {@link
 * dev.jera.cli.data.BadInput} before any memory is taken for it.
 */
@NullMarked
package dev.jera.cli.data;

import org.jspecify.annotations.NullMarked;
