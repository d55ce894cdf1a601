package dev.jera;

import dev.jera.core.ValueType;
import dev.jera.runtime.Types;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Questions about Java's types, and about how they answer to Futhark's. */
final class JavaTypes {
  private static final Map<Class<?>, Primitive> PRIMITIVES =
      Map.of(
          boolean.class, Primitive.BOOL,
          byte.class, Primitive.I8,
          short.class, Primitive.I16,
          char.class, Primitive.U16,
          int.class, Primitive.I32,
          long.class, Primitive.I64,
          float.class, Primitive.F32,
          double.class, Primitive.F64);

  private JavaTypes() {}

  static Class<?> raw(Type type) {
    return switch (type) {
      case Class<?> plain -> plain;
      case ParameterizedType generic -> raw(generic.getRawType());
      case GenericArrayType array -> raw(array.getGenericComponentType()).arrayType();
      case WildcardType wildcard -> raw(wildcard.getUpperBounds()[0]);
      default -> Object.class;
    };
  }

  /** What an array, a list, a map or a future holds. */
  static Type element(Type type) {
    return switch (type) {
      case Class<?> array when array.isArray() -> array.componentType();
      case GenericArrayType array -> array.getGenericComponentType();
      case ParameterizedType generic -> List.of(generic.getActualTypeArguments()).getLast();
      default -> Object.class;
    };
  }

  /** The Futhark type with the same values as a Java primitive or its box. */
  static Optional<Primitive> primitive(Class<?> type) {
    return Optional.ofNullable(PRIMITIVES.get(MethodType.methodType(type).unwrap().returnType()));
  }

  /** The Java type that a result has when the caller names none. */
  static Class<?> natural(ValueType type) {
    return switch (Types.visible(type)) {
      case ValueType.Scalar(Primitive primitive) ->
          switch (primitive) {
            case BOOL -> boolean.class;
            case I8, U8 -> byte.class;
            case I16, U16 -> short.class;
            case I32, U32 -> int.class;
            case I64, U64 -> long.class;
            case F16, F32 -> float.class;
            case F64 -> double.class;
          };
      case ValueType.Array array ->
          Types.isPlain(array) ? natural(array.row()).arrayType() : List.class;
      case ValueType.Product product -> product.isTuple() ? List.class : Map.class;
      case ValueType.Sum _ -> Variant.class;
      case ValueType.Named _ -> Opaque.class;
    };
  }

  /** Finds a name, or failing that one that differs only in case and underscores. Else -1. */
  static int find(List<String> names, String name) {
    int exact = names.indexOf(name);
    return exact >= 0 ? exact : Lists.map(names, JavaTypes::loosely).indexOf(loosely(name));
  }

  private static String loosely(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }

  /** A value's class and, for an array, its shape, as in {@code float[2][3]}. */
  static String describe(@Nullable Object value) {
    if (value == null || value instanceof NdArray || value instanceof Opaque) {
      return String.valueOf(value);
    }
    if (value instanceof MemorySegment segment) {
      return "a segment of " + segment.byteSize() + " bytes";
    }
    if (value instanceof List<?> list) {
      return "a List of size " + list.size();
    }
    String name = value instanceof Map<?, ?> ? "a Map" : value.getClass().getSimpleName();
    for (Object row = value; row != null && row.getClass().isArray(); ) {
      name = name.replaceFirst("\\[]", "[" + Array.getLength(row) + "]");
      row = Array.getLength(row) == 0 ? null : Array.get(row, 0);
    }
    return name;
  }

  /** Private access to a user's class. */
  static MethodHandles.Lookup open(Class<?> type) {
    Module engine = JavaTypes.class.getModule();
    engine.addReads(type.getModule());
    try {
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    } catch (IllegalAccessException closed) {
      throw notOpen(type);
    }
  }

  static ArgumentException notOpen(Class<?> type) {
    return new ArgumentException(
        "to use %s, %s needs 'opens %s to dev.jera'"
            .formatted(type.getSimpleName(), type.getModule(), type.getPackageName()));
  }
}
