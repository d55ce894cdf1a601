package dev.jera.jit.vector.emit;

import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.util.Lists;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.IntFunction;

/**
 * One of the JDK's methods that C2 turns into a vector instruction. Its last argument is a function
 * that runs wherever C2 has not done so.
 */
record Intrinsic(Method target) {
  private static final String PACKAGE = "jdk.internal.vm.vector";

  /** The methods' parameters change between releases. */
  private static final int RELEASE = 25;

  private static final Assembly FALLBACKS = new Assembly();
  private static final Map<List<?>, Object> MADE = new ConcurrentHashMap<>();
  private static final Map<String, Intrinsic> NAMED = new ConcurrentHashMap<>();
  private static final Optional<Class<?>> OWNER =
      Runtime.version().feature() == RELEASE
              && Object.class.getModule().isExported(PACKAGE, FALLBACKS.getUnnamedModule())
          ? Optional.of(Class.forName(Object.class.getModule(), PACKAGE + ".VectorSupport"))
          : Optional.empty();

  /** Writes what an intrinsic does with the API, given the parameters of its function. */
  interface Fallback extends BiFunction<ApiCalls, IntFunction<Expression>, Expression> {}

  /** Whether the JVM was started with these methods exported. */
  static boolean areAvailable() {
    return OWNER.isPresent();
  }

  static Intrinsic named(String name) {
    return NAMED.computeIfAbsent(
        name,
        _ ->
            new Intrinsic(
                Arrays.stream(OWNER.orElseThrow().getMethods())
                    .filter(method -> method.getName().equals(name))
                    .findFirst()
                    .orElseThrow()));
  }

  /** The number by which C2 knows an operation. */
  static Expression number(String name) {
    return Expression.field(OWNER.orElseThrow(), name);
  }

  /**
   * A call with all arguments but the last. Any that is a null is given the type that it needs.
   *
   * @param key what the fallback depends on
   */
  Expression call(
      MethodBuilder<?> method, List<?> key, Fallback fallback, List<Expression> arguments) {
    List<Class<?>> types = List.of(target.getParameterTypes());
    Expression function = function(method, types.getLast(), key, fallback);
    List<Expression> typed =
        Lists.tabulate(
            arguments.size(),
            i ->
                arguments.get(i).type() == Void.class
                    ? Expression.none(types.get(i))
                    : arguments.get(i));
    return Expression.call(
        target.getDeclaringClass(),
        target.getName(),
        Lists.concat(typed, List.of(function)).toArray(Expression[]::new));
  }

  private <T> Expression function(
      MethodBuilder<?> method, Class<T> face, List<?> key, Fallback fallback) {
    Object function =
        MADE.computeIfAbsent(
            List.of(target.getName(), key),
            _ -> {
              MethodBuilder<T> body = FALLBACKS.method("fallback", face);
              body.give(fallback.apply(new ApiCalls(body), body::parameter));
              return body.load();
            });
    return method.constant(face, face.cast(function));
  }
}
