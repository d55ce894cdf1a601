package dev.jera.core;

import java.util.List;

/** A body with parameters, which may also use the variables around it. */
public record Lambda(List<Variable> parameters, Body body) {}
