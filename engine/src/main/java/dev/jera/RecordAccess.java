package dev.jera;

import dev.jera.util.Lists;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;

/** Takes a user's records apart and puts them together, with the components in a given order. */
final class RecordAccess {
  private final Constructor<?> constructor;
  private final List<Method> accessors;
  private final int[] declaredPositions;

  RecordAccess(Class<?> record, List<RecordComponent> order) {
    List<RecordComponent> declared = List.of(record.getRecordComponents());
    List<String> names = Lists.map(declared, RecordComponent::getName);
    declaredPositions = order.stream().mapToInt(one -> names.indexOf(one.getName())).toArray();
    accessors = Lists.map(order, RecordComponent::getAccessor);
    constructor =
        reflectively(
            () ->
                record.getDeclaredConstructor(
                    declared.stream().map(RecordComponent::getType).toArray(Class<?>[]::new)));
    if (!constructor.trySetAccessible()) {
      throw JavaTypes.notOpen(record);
    }
    accessors.forEach(accessor -> accessor.setAccessible(true));
  }

  Object[] takeApart(Object record) {
    return Lists.map(accessors, accessor -> reflectively(() -> accessor.invoke(record))).toArray();
  }

  Object putTogether(Object[] parts) {
    var arguments = new Object[parts.length];
    for (int i = 0; i < parts.length; i++) {
      arguments[declaredPositions[i]] = parts[i];
    }
    return reflectively(() -> constructor.newInstance(arguments));
  }

  /** Lets the user's own exceptions, from a constructor or an accessor, through. */
  static <T> T reflectively(Reflection<T> work) {
    try {
      return work.get();
    } catch (ReflectiveOperationException failure) {
      throw failure instanceof InvocationTargetException
              && failure.getCause() instanceof RuntimeException own
          ? own
          : new IllegalStateException(failure);
    }
  }

  interface Reflection<T> {
    T get() throws ReflectiveOperationException;
  }
}
