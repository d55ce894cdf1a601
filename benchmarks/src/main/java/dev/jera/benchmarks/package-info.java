/** JMH benchmarks. {@code java -jar benchmarks/target/benchmarks.jar -l} lists them. */
@NullMarked
package dev.jera.benchmarks;

import org.jspecify.annotations.NullMarked;
