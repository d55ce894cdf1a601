/** Source files, places in them, and what the compiler has to say about those places. */
@NullMarked
package dev.jera.diagnostic;

import org.jspecify.annotations.NullMarked;
