package dev.jera.imp;

/** A mutable variable. Compared by identity; the name is only for people. */
public sealed interface Slot permits Local, Pointer {
  String name();
}
