package dev.jera.core;

import java.util.List;

/** Statements in the order that they run, and the values that they give. */
public record Body(List<Statement> statements, List<Atom> results) {}
