/**
 * The imperative IR: structured statements over mutable scalar locals and pointers to blocks of
 * memory. Memory planning produces it, and each back end prints it. Host code and kernels share it.
 *
 * <p><b>Slots.</b> Locals and pointers need no declaration. One is assigned before it is read, and
 * most are assigned once. Those that a kernel reads but does not assign are copied in at launch.
 * Nothing that a kernel assigns is seen outside it.
 *
 * <p><b>Memory.</b> A pointer is always the start of a block; offsets live in indices, which count
 * elements. On a GPU the host holds only a handle, and its loads and stores go through the driver.
 * Each call, and each box of a CPU kernel, has a stack of the blocks that it has allocated. {@code
 * Release} frees those above a mark that are no longer wanted, and the end of the box or call, or a
 * failure, frees the rest, except for an entry point's results.
 *
 * <p><b>Entry points.</b> The procedure's parameters and results are as the core IR's {@link
 * dev.jera.core.EntryPoint} gives them, with a pointer to a row-major array for each array. A
 * result may be the start of a larger block, an argument's block, a constant's, or another
 * result's.
 */
@NullMarked
package dev.jera.imp;

import org.jspecify.annotations.NullMarked;
