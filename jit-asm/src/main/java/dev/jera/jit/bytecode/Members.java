package dev.jera.jit.bytecode;

import dev.jera.jit.bytecode.Node.Operation;
import dev.jera.util.Lists;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Finds methods and fields by name, so that a wrong type is caught as the code is built. */
final class Members {
  /** By owner, name and argument types. Generated classes never appear in a key. */
  private static final Map<List<?>, Found> METHODS = new ConcurrentHashMap<>();

  private record Found(Class<?> result, String descriptor) {}

  private Members() {}

  static Expression call(
      Class<?> owner, String name, List<Expression> receiver, List<Expression> arguments) {
    List<Class<?>> types = Lists.map(arguments, Expression::type);
    boolean isStatic = receiver.isEmpty();
    Found found =
        METHODS.computeIfAbsent(
            List.of(owner, name, types, isStatic), _ -> find(owner, name, types, isStatic));
    int virtual = owner.isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL;
    return new Operation(
        found.result(),
        Lists.concat(receiver, arguments),
        code ->
            code.visitMethodInsn(
                isStatic ? Opcodes.INVOKESTATIC : virtual,
                Type.getInternalName(owner),
                name,
                found.descriptor(),
                owner.isInterface()));
  }

  static Expression field(Class<?> owner, String name, List<Expression> receiver) {
    try {
      Class<?> type = owner.getField(name).getType();
      int get = receiver.isEmpty() ? Opcodes.GETSTATIC : Opcodes.GETFIELD;
      return new Operation(
          type,
          receiver,
          code ->
              code.visitFieldInsn(
                  get, Type.getInternalName(owner), name, Type.getDescriptor(type)));
    } catch (NoSuchFieldException missing) {
      throw new IllegalArgumentException("no field " + name + " in " + owner, missing);
    }
  }

  private static Found find(Class<?> owner, String name, List<Class<?>> types, boolean isStatic) {
    Method best = null;
    for (Method method : owner.getMethods()) {
      if (method.getName().equals(name)
          && Modifier.isStatic(method.getModifiers()) == isStatic
          && accepts(method, types)
          && (best == null || isMoreSpecific(method, best))) {
        best = method;
      }
    }
    if (best == null) {
      throw new IllegalArgumentException("no method " + name + types + " in " + owner);
    }
    return new Found(best.getReturnType(), Type.getMethodDescriptor(best));
  }

  private static boolean isMoreSpecific(Method method, Method other) {
    return accepts(other, List.of(method.getParameterTypes()))
        && other.getReturnType().isAssignableFrom(method.getReturnType());
  }

  private static boolean accepts(Method method, List<Class<?>> types) {
    List<Class<?>> parameters = List.of(method.getParameterTypes());
    return parameters.size() == types.size()
        && !Lists.<Class<?>, Class<?>, Boolean>zip(parameters, types, Class::isAssignableFrom)
            .contains(false);
  }
}
