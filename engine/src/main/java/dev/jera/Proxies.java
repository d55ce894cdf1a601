package dev.jera;

import static java.lang.constant.ConstantDescs.CD_Double;
import static java.lang.constant.ConstantDescs.CD_Float;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_float;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.jera.util.Lists;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongBiFunction;

/**
 * Implements users' interfaces without boxing, which {@link java.lang.reflect.Proxy} cannot. Each
 * interface gets one class, in its own package. A method puts the bits of its primitive arguments
 * in one array and the others in a second, and calls a {@link BoundMethod} through a JDK interface.
 */
final class Proxies {
  private static final String TARGETS = "targets";
  private static final ClassDesc OBJECTS = CD_Object.arrayType();

  private record Implementation(List<Method> methods, Constructor<?> constructor) {}

  private static final ClassValue<Implementation> IMPLEMENTATIONS =
      new ClassValue<>() {
        @Override
        protected Implementation computeValue(Class<?> type) {
          return RecordAccess.reflectively(() -> define(type));
        }
      };

  private Proxies() {}

  static <T> T implement(Class<T> type, Function<Method, BoundMethod> link) {
    if (!type.isInterface() || type.isSealed()) {
      throw new ArgumentException(type.getName() + " is not an interface that can be implemented");
    }
    Implementation implementation = IMPLEMENTATIONS.get(type);
    Object targets = Lists.map(implementation.methods, link).toArray();
    return type.cast(
        RecordAccess.reflectively(() -> implementation.constructor.newInstance(targets)));
  }

  private static Implementation define(Class<?> type) throws ReflectiveOperationException {
    var methods = new TreeMap<String, Method>();
    for (Method method : type.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers())) {
        methods.put(signature(method), method);
      }
    }
    Arrays.stream(Object.class.getMethods()).map(Proxies::signature).forEach(methods::remove);
    List<Method> ordered = List.copyOf(methods.values());
    ClassDesc self =
        ClassDesc.of(
            type.getName() + "$Jera" + Long.toHexString(new SplittableRandom().nextLong()));
    Class<?> defined = JavaTypes.open(type).defineClass(write(self, type, ordered));
    Constructor<?> constructor = defined.getDeclaredConstructor(Object[].class);
    constructor.setAccessible(true);
    return new Implementation(ordered, constructor);
  }

  private static byte[] write(ClassDesc self, Class<?> type, List<Method> methods) {
    return ClassFile.of()
        .build(
            self,
            builder -> {
              builder.withFlags(ClassFile.ACC_FINAL | ClassFile.ACC_SYNTHETIC);
              builder.withInterfaceSymbols(describe(type));
              builder.withField(TARGETS, OBJECTS, ClassFile.ACC_PRIVATE | ClassFile.ACC_FINAL);
              builder.withMethodBody(
                  INIT_NAME,
                  MethodTypeDesc.of(CD_void, OBJECTS),
                  0,
                  code -> {
                    code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
                    code.aload(0).aload(1).putfield(self, TARGETS, OBJECTS).return_();
                  });
              for (Method method : methods) {
                builder.withMethodBody(
                    method.getName(),
                    describe(method),
                    ClassFile.ACC_PUBLIC,
                    code -> {
                      code.aload(0).getfield(self, TARGETS, OBJECTS);
                      code.loadConstant(methods.indexOf(method)).aaload();
                      pack(code, method.getParameterTypes(), true);
                      pack(code, method.getParameterTypes(), false);
                      callAndReturn(code, method.getReturnType());
                    });
              }
            });
  }

  /** Pushes the array of the primitive arguments, or that of the others. */
  private static void pack(CodeBuilder code, Class<?>[] parameters, boolean primitive) {
    code.loadConstant(
        (int) Arrays.stream(parameters).filter(one -> one.isPrimitive() == primitive).count());
    if (primitive) {
      code.newarray(TypeKind.LONG);
    } else {
      code.anewarray(CD_Object);
    }
    for (int parameter = 0, index = 0; parameter < parameters.length; parameter++) {
      TypeKind kind = TypeKind.from(parameters[parameter]).asLoadable();
      if (parameters[parameter].isPrimitive() == primitive) {
        code.dup().loadConstant(index++).loadLocal(kind, code.parameterSlot(parameter));
        switch (kind) {
          case REFERENCE, LONG -> {}
          case FLOAT ->
              code.invokestatic(CD_Float, "floatToRawIntBits", MethodTypeDesc.of(CD_int, CD_float))
                  .i2l()
                  .loadConstant(0xFFFF_FFFFL)
                  .land();
          case DOUBLE ->
              code.invokestatic(
                  CD_Double, "doubleToRawLongBits", MethodTypeDesc.of(CD_long, CD_double));
          default -> code.i2l();
        }
        code.arrayStore(primitive ? TypeKind.LONG : TypeKind.REFERENCE);
      }
    }
  }

  private static void callAndReturn(CodeBuilder code, Class<?> result) {
    TypeKind kind = TypeKind.from(result);
    if (kind == TypeKind.REFERENCE || kind == TypeKind.VOID) {
      code.invokeinterface(
          describe(BiFunction.class), "apply", MethodTypeDesc.of(CD_Object, CD_Object, CD_Object));
    } else {
      code.invokeinterface(
          describe(ToLongBiFunction.class),
          "applyAsLong",
          MethodTypeDesc.of(CD_long, CD_Object, CD_Object));
    }
    switch (kind) {
      case VOID, LONG -> {}
      case REFERENCE -> code.checkcast(describe(result));
      case FLOAT ->
          code.l2i().invokestatic(CD_Float, "intBitsToFloat", MethodTypeDesc.of(CD_float, CD_int));
      case DOUBLE ->
          code.invokestatic(CD_Double, "longBitsToDouble", MethodTypeDesc.of(CD_double, CD_long));
      default -> code.l2i();
    }
    code.return_(kind);
  }

  private static String signature(Method method) {
    return method.getName() + describe(method).descriptorString();
  }

  private static MethodTypeDesc describe(Method method) {
    return MethodTypeDesc.of(
        describe(method.getReturnType()),
        Lists.map(List.of(method.getParameterTypes()), Proxies::describe));
  }

  private static ClassDesc describe(Class<?> type) {
    return type.describeConstable().orElseThrow();
  }
}
