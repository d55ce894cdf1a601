package dev.jera.jit.bytecode;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.classfile.constantpool.PoolEntry;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.util.TraceClassVisitor;

/** Generated classes that are unloaded together, once nothing refers to any. Thread-safe. */
public final class Assembly extends ClassLoader {
  private static final int LONGEST_NAME = 60;

  static {
    registerAsParallelCapable();
  }

  private final Map<String, Supplier<MethodBuilder<?>>> declared = new ConcurrentHashMap<>();
  private final Map<String, List<Object>> constants = new ConcurrentHashMap<>();
  private final AtomicInteger count = new AtomicInteger();
  private final Consumer<byte[]> listener;

  /** A method that is built when it is first used. */
  public static final class Declared<T> {
    private final Assembly assembly;
    private final String name;
    private final Class<T> face;

    private Declared(Assembly assembly, String name, Class<T> face) {
      this.assembly = assembly;
      this.name = name;
      this.face = face;
    }

    /** The object, for code in the same assembly. */
    public Expression expression() {
      return ClassBuilder.field(name, ClassBuilder.INSTANCE, face);
    }

    public T load() {
      try {
        return face.cast(instance(assembly.loadClass(name.replace('/', '.'))));
      } catch (ClassNotFoundException impossible) {
        throw new LinkageError(name, impossible);
      }
    }
  }

  public Assembly() {
    this(_ -> {});
  }

  private Assembly(Consumer<byte[]> listener) {
    super(Assembly.class.getClassLoader());
    this.listener = listener;
    Module own = Assembly.class.getModule();
    own.getPackages().forEach(name -> own.addExports(name, getUnnamedModule()));
  }

  /** The text of all the classes that the action loads. */
  public static String disassemble(Consumer<Assembly> action) {
    var text = new StringWriter();
    action.accept(
        new Assembly(
            bytes ->
                new ClassReader(bytes)
                    .accept(
                        new TraceClassVisitor(new PrintWriter(text)), ClassReader.SKIP_FRAMES)));
    return text.toString();
  }

  /** For the initialisers of generated classes. */
  public static Object constant(Class<?> owner, int position) {
    var assembly = (Assembly) Objects.requireNonNull(owner.getClassLoader());
    return Objects.requireNonNull(assembly.constants.get(owner.getName())).get(position);
  }

  /** Starts the one abstract method of a public interface. Any text will do as a name. */
  public <T> MethodBuilder<T> method(String name, Class<T> face) {
    return new MethodBuilder<>(new ClassBuilder<>(this, className(name), face));
  }

  /** The builder is given a supply of empty methods, and hands back the one that it settles on. */
  public <T> Declared<T> declare(
      String name, Class<T> face, Function<Supplier<MethodBuilder<T>>, MethodBuilder<T>> build) {
    String className = className(name);
    declared.put(
        className.replace('/', '.'),
        () -> build.apply(() -> new MethodBuilder<>(new ClassBuilder<>(this, className, face))));
    return new Declared<>(this, className, face);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    Supplier<MethodBuilder<?>> build = declared.get(name);
    if (build == null) {
      throw new ClassNotFoundException(name);
    }
    MethodBuilder<?> method = build.get();
    return define(name, method.bytes(), method.constants());
  }

  /** Loads, as seen from this assembly, every class that a class file names. */
  void loadNamedClasses(byte[] bytes) {
    var reader = new ClassReader(bytes);
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int offset = reader.getItem(item);
      if (offset > 0 && reader.readByte(offset - 1) == PoolEntry.TAG_CLASS) {
        String name = reader.readUTF8(offset, buffer).replace('/', '.');
        try {
          Class.forName(name, true, this);
        } catch (ClassNotFoundException impossible) {
          throw new LinkageError(name, impossible);
        }
      }
    }
  }

  Class<?> define(String name, byte[] bytes, List<Object> classConstants) {
    String binaryName = name.replace('/', '.');
    constants.put(binaryName, classConstants);
    listener.accept(bytes);
    return defineClass(binaryName, bytes, 0, bytes.length);
  }

  static Object instance(Class<?> generated) {
    try {
      return generated.getField(ClassBuilder.INSTANCE).get(null);
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError(generated.getName(), impossible);
    }
  }

  private String className(String name) {
    var safe = new StringBuilder("futhark/");
    for (int i = 0; i < Math.min(name.length(), LONGEST_NAME); i++) {
      safe.append(Character.isLetterOrDigit(name.charAt(i)) ? name.charAt(i) : '_');
    }
    return safe.append('$').append(count.getAndIncrement()).toString();
  }
}
