/**
 * Futhark's server protocol: commands on standard input, one to a line, over named variables. Each
 * variable owns its arrays, which stay in the back end's memory. A command that fails makes no
 * variable, and the server goes on.
 */
@NullMarked
package dev.jera.cli.server;

import org.jspecify.annotations.NullMarked;
