/**
 * Test blocks: the comments in a program that give inputs and what to expect of them. {@link
 * dev.jera.cli.testing.TestFile} reads them, and {@link dev.jera.cli.testing.Tester} gives a file
 * its {@link dev.jera.cli.testing.Verdict}. Values stay text until a case runs.
 */
@NullMarked
package dev.jera.cli.testing;

import org.jspecify.annotations.NullMarked;
