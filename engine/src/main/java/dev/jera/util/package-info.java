/** Small conveniences that no one stage owns. */
@NullMarked
package dev.jera.util;

import org.jspecify.annotations.NullMarked;
