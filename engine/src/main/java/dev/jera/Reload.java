package dev.jera;

import java.nio.file.Path;
import java.util.Optional;

/**
 * What came of an edit to a watched program.
 *
 * @param failure why the last good version goes on running, or empty if the new one has taken over
 */
public record Reload(Path file, Optional<RuntimeException> failure) {}
