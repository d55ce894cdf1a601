/**
 * The vector IR: structured code over registers that each fit one hardware vector, mixed with
 * scalar statements of the imperative IR. Every instruction stands for one call of the Vector API
 * that HotSpot turns into machine code on AVX2, AVX-512 and NEON.
 *
 * <p>A register is written before it is read on every path. Nothing here names the Vector API's
 * classes, so it loads without the incubator module.
 */
@NullMarked
package dev.jera.jit.vector.machine;

import org.jspecify.annotations.NullMarked;
