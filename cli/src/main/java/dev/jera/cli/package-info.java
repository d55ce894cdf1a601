/**
 * The {@code jera} command. Each subcommand is a class that picocli fills in. Results go to
 * standard output and everything else to standard error. The exit status is 0 for success, 1 for a
 * fault in the program or its input, 2 for a wrong command line, and 70 for a fault in Jera.
 */
@NullMarked
package dev.jera.cli;

import org.jspecify.annotations.NullMarked;
