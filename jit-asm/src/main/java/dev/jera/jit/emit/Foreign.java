package dev.jera.jit.emit;

import dev.jera.imp.Code;

/** Gives a meaning to calls of things that are not procedures of the program. */
public interface Foreign {
  Foreign NONE = (_, _) -> false;

  /** Emits the call, or says that it is an ordinary one. It may be asked more than once. */
  boolean emit(ScalarEmitter emitter, Code.Call call);
}
