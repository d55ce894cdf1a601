package dev.jera.gpu;

import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Settings;
import dev.jera.runtime.Value;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** Compiles and calls programs for the tests, without the command line's help. */
public final class Programs {
  private Programs() {}

  public static Compiled compile(Loader loader, String backend, Settings.Vectors specialise) {
    var settings = new Settings(1, specialise, 1L << 30, "");
    return Pipeline.compile(loader, new Request(backend, settings, false, true));
  }

  public static Compiled compile(String source, String backend, Settings.Vectors specialise) {
    return compile(Loader.ofText(source, Optional.empty()), backend, specialise);
  }

  public static Value number(long value) {
    return new Value.Scalar(new Constant(Primitive.I64, value));
  }

  public static List<Value> call(Compiled program, String entry, Value... arguments) {
    return program.executable().call(program.entryPoint(entry).orElseThrow(), List.of(arguments));
  }

  /** The results as text, with the arrays' bytes in hexadecimal. It closes them. */
  public static List<String> show(List<Value> results) {
    return Lists.map(
        results,
        (Value result) ->
            switch (result) {
              case Value.Scalar scalar -> scalar.constant().toString();
              case Value.Array array -> {
                var bytes = new byte[(int) array.bytes()];
                try (Buffer buffer = array.buffer()) {
                  buffer.read(0, MemorySegment.ofArray(bytes));
                }
                yield array.shape() + HexFormat.of().formatHex(bytes);
              }
            });
  }
}
