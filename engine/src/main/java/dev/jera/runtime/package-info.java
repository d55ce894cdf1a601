/** What the engine asks of a back end, and the values that pass between them. */
@NullMarked
package dev.jera.runtime;

import org.jspecify.annotations.NullMarked;
