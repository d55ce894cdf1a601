package dev.jera.jit.bytecode;

import dev.jera.diagnostic.Source;
import dev.jera.diagnostic.Span;
import dev.jera.jit.bytecode.Node.Operation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The class around a generated method: its one instance, its constants and its source's name. */
final class ClassBuilder<T> {
  static final String INSTANCE = "INSTANCE";
  private static final String OBJECT = "java/lang/Object";
  private static final int CONSTANT = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_FINAL;

  private final Assembly assembly;
  private final String name;
  private final Class<T> face;
  private final Method method;
  private final List<Object> constants = new ArrayList<>();
  private final List<Class<?>> constantTypes = new ArrayList<>();
  private final Map<Object, Expression> fields = new IdentityHashMap<>();
  private @Nullable Source source;
  private byte @Nullable [] bytes;
  private int size;

  ClassBuilder(Assembly assembly, String name, Class<T> face) {
    this.assembly = assembly;
    this.name = name;
    this.face = face;
    List<Method> methods = new ArrayList<>(List.of(face.getMethods()));
    methods.removeIf(candidate -> !Modifier.isAbstract(candidate.getModifiers()));
    this.method = methods.getFirst();
  }

  /** Reads a static field of a generated class. */
  static Expression field(String owner, String field, Class<?> type) {
    return new Operation(
        type,
        List.of(),
        code -> code.visitFieldInsn(Opcodes.GETSTATIC, owner, field, Type.getDescriptor(type)));
  }

  Class<T> face() {
    return face;
  }

  List<Class<?>> parameterTypes() {
    return List.of(method.getParameterTypes());
  }

  Expression constant(Class<?> type, Object value) {
    return fields.computeIfAbsent(
        value,
        _ -> {
          constants.add(value);
          constantTypes.add(type);
          return field(name, constantName(constants.size() - 1), type);
        });
  }

  /** Whether the span lies in this class's source, which the first real span decides. */
  boolean claim(Span span) {
    if (source == null && !span.source().equals(Span.NONE.source())) {
      source = span.source();
    }
    return span.source().equals(source);
  }

  /** Makes the class, unless that is done, and gives the size of its method in bytes. */
  int assemble(Listing listing) {
    if (bytes == null) {
      var writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
      String[] faces = {Type.getInternalName(face)};
      writer.visit(Opcodes.V25, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, name, null, OBJECT, faces);
      if (source != null) {
        writer.visitSource(source.name(), null);
      }
      String descriptor = Type.getMethodDescriptor(method);
      MethodVisitor code =
          writer.visitMethod(Opcodes.ACC_PUBLIC, method.getName(), descriptor, null, null);
      var end = new Label();
      listing.writeTo(code);
      code.visitLabel(end);
      finish(code);
      size = end.getOffset() + 1;
      writeConstructor(writer);
      writeFields(writer);
      bytes = writer.toByteArray();
    }
    return size;
  }

  byte[] bytes() {
    return Objects.requireNonNull(bytes);
  }

  List<Object> constants() {
    return constants;
  }

  T load() {
    return face.cast(Assembly.instance(assembly.define(name, bytes(), constants)));
  }

  void loadNamedClasses() {
    assembly.loadNamedClasses(bytes());
  }

  private void writeConstructor(ClassWriter writer) {
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_PRIVATE, "<init>", "()V", null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT, "<init>", "()V", false);
    finish(code);
  }

  private void writeFields(ClassWriter writer) {
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
    Expression self = Instructions.literal(Class.class, Type.getObjectType(name));
    for (int i = 0; i < constants.size(); i++) {
      var value = new Listing();
      value.push(
          Expression.call(Assembly.class, "constant", self, Expression.of(i))
              .cast(constantTypes.get(i)));
      value.writeTo(code);
      initialise(writer, code, constantName(i), constantTypes.get(i));
    }
    code.visitTypeInsn(Opcodes.NEW, name);
    code.visitInsn(Opcodes.DUP);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, name, "<init>", "()V", false);
    initialise(writer, code, INSTANCE, face);
    finish(code);
  }

  private void initialise(ClassWriter writer, MethodVisitor code, String field, Class<?> type) {
    writer.visitField(CONSTANT, field, Type.getDescriptor(type), null, null);
    code.visitFieldInsn(Opcodes.PUTSTATIC, name, field, Type.getDescriptor(type));
  }

  private static String constantName(int position) {
    return "CONSTANT_" + position;
  }

  private static void finish(MethodVisitor code) {
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(0, 0);
    code.visitEnd();
  }
}
