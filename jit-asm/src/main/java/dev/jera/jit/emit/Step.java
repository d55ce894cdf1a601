package dev.jera.jit.emit;

import java.util.function.Consumer;

/**
 * Something to emit that can go into any method of a split.
 *
 * @param weight about how many bytes it takes if it is not split further
 */
record Step(long weight, Consumer<ScalarEmitter> emit) {}
