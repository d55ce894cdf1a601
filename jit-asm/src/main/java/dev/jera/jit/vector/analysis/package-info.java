/**
 * What can be known about <i>lane code</i>: imperative IR that all lanes of a vector run at once,
 * each with its own copy of every local. One local, the lane's number, tells them apart, and a
 * {@code Shuffle} passes values between them. The lanes run a {@code Serial} one after another.
 *
 * <p>Nothing here changes code or depends on the machine.
 */
@NullMarked
package dev.jera.jit.vector.analysis;

import org.jspecify.annotations.NullMarked;
