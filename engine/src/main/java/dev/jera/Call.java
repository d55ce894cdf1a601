package dev.jera;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.core.ValueType.Leaf;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Frame;
import dev.jera.runtime.HostBuffer;
import dev.jera.runtime.Types;
import dev.jera.runtime.Value;
import dev.jera.scalar.Primitive;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call in progress: its frame, the buffers that it must free, and the values that it holds. */
final class Call extends Frame implements AutoCloseable {
  private static final Buffer ON_HOST = new HostBuffer.Borrowed(MemorySegment.NULL);

  /** A value that the call is using. */
  private static final class Lease {
    final Storage storage;
    final List<Value> leaves;
    final boolean consumes;
    final @Nullable Lease next;
    boolean claimed;

    Lease(Storage storage, List<Value> leaves, boolean consumes, @Nullable Lease next) {
      this.next = next;
      this.storage = storage;
      this.leaves = leaves;
      this.consumes = consumes;
    }
  }

  private final @Nullable Version version;
  private List<Buffer> owned = List.of();

  /** The last lease, which links to the ones before. */
  private @Nullable Lease leases;

  private List<MemorySegment> pinned = List.of();
  private boolean consuming;

  Call(@Nullable Version version, int positions) {
    super(positions);
    this.version = version;
  }

  /** Copies a Java array to a back end's memory. */
  static NdArray upload(Version version, Object array, Primitive element) {
    ValueType type = new ValueType.Scalar(element);
    for (Class<?> row = array.getClass(); row.isArray(); row = row.componentType()) {
      type = new ValueType.Array("", type);
    }
    var layout = new Layout(List.of(new EntryPoint.Parameter("", type, true)), type);
    try (var call = new Call(version, layout.width())) {
      Codec keeper = Codec.of(type, NdArray.class, Codec.Direction.RESULT);
      Codec.of(type, array.getClass(), Codec.Direction.ARGUMENT).put(array, call, 0, call);
      call.place(layout);
      return (NdArray) keeper.get(call, 0, call);
    } catch (Mismatch mismatch) {
      throw new ArgumentException(
          "cannot upload " + JavaTypes.describe(array) + ": " + mismatch.getMessage());
    }
  }

  /** Copies an array to the Java heap. */
  static Object download(Value.Array array, Class<?> java) {
    ValueType type = Types.of(new Leaf(array.element(), array.shape().size()));
    try (var call = new Call(null, array.shape().size() + 1)) {
      if (!java.isArray()) {
        throw Mismatch.between(type, java);
      }
      call.put(0, List.of(array));
      return Codec.of(type, java, Codec.Direction.RESULT).get(call, 0, call);
    } catch (Mismatch mismatch) {
      throw new ArgumentException(String.valueOf(mismatch.getMessage()));
    }
  }

  /** Says whether the argument that is about to be stored is for a consuming parameter. */
  void consuming(boolean consumes) {
    consuming = consumes;
  }

  /** Holds a value until the call is closed. */
  List<Value> lease(Storage storage, Object owner) {
    List<Value> leaves = storage.acquire(owner);
    leases = new Lease(storage, leaves, consuming && !storage.isBorrowed(), leases);
    return leaves;
  }

  /** Host memory to assemble an array in. For the call's own frame it may be the final place. */
  Buffer zeros(Frame frame, long bytes) {
    if (frame != this || !executable().reaches(ON_HOST)) {
      return Foreign.onHeap(bytes);
    }
    Buffer buffer = allocate(bytes);
    Foreign.view(buffer, bytes).fill((byte) 0);
    return buffer;
  }

  /** Moves each array argument to where the program can reach it, and overwrite it if it may. */
  void place(Layout layout) {
    for (Lease lease = leases; lease != null; lease = lease.next) {
      lease.claimed = lease.consumes && lease.storage.claim();
    }
    for (int i = 0; i < layout.arguments.size(); i++) {
      Layout.Slot slot = layout.arguments.get(i);
      for (int position = slot.position() - slot.rank(); position < slot.position(); position++) {
        if (word(position) == Codec.UNKNOWN) {
          word(position, layout.settle(this, position));
        }
      }
      buffer(slot.position(), reachable(buffer(slot.position()), slot));
    }
  }

  private Buffer reachable(Buffer given, Layout.Slot slot) {
    if (given instanceof Foreign(MemorySegment bytes)) {
      if (bytes.isNative()
          && !slot.consumed()
          && slot.element() != Primitive.BOOL
          && bytes.address() % slot.element().bytes() == 0
          && executable().reaches(ON_HOST)) {
        pinned = plus(pinned, bytes);
        return new HostBuffer.Borrowed(
            MemorySegment.ofAddress(bytes.address()).reinterpret(bytes.byteSize()));
      }
    } else if (executable().reaches(given) && (!slot.consumed() || mayOverwrite(given))) {
      return given;
    }
    return copy(given, slot.element(), slot.bytes(this));
  }

  private boolean mayOverwrite(Buffer buffer) {
    for (Lease lease = leases; lease != null; lease = lease.next) {
      if (lease.claimed && Value.uses(lease.leaves, buffer)) {
        return true;
      }
    }
    return indexOf(buffer) >= 0;
  }

  private Buffer copy(Buffer source, Primitive element, long size) {
    Buffer copy = allocate(size);
    MemorySegment bytes =
        Foreign.view(Foreign.NOTHING.equals(source) ? Foreign.onHeap(size) : source, size);
    copy.write(0, element == Primitive.BOOL ? truths(bytes) : bytes);
    return copy;
  }

  /** Generated code relies on a bool being 0 or 1, which a user's memory does not promise. */
  private static MemorySegment truths(MemorySegment bytes) {
    MemorySegment truths = Foreign.onHeap(bytes.byteSize()).bytes();
    for (long at = 0; at < bytes.byteSize(); at++) {
      truths.set(JAVA_BYTE, at, (byte) (bytes.get(JAVA_BYTE, at) == 0 ? 0 : 1));
    }
    return truths;
  }

  void run(Executable.Entry code, Layout layout) {
    if (pinned.isEmpty()) {
      code.call(this);
    } else {
      Pins.during(pinned, () -> code.call(this));
    }
    consumeArguments();
    for (int i = 0; i < layout.results.size(); i++) {
      Buffer result = buffer(layout.results.get(i).position());
      if (indexOf(result) < 0) {
        owned = plus(owned, result);
      }
    }
  }

  /** Notes that the program has started, and may have overwritten what it consumes. */
  void consumeArguments() {
    for (Lease lease = leases; lease != null; lease = lease.next) {
      if (lease.consumes) {
        lease.storage.consume(lease.claimed);
        for (Value leaf : lease.leaves) {
          if (lease.claimed && leaf instanceof Value.Array array) {
            owned = plus(owned, array.buffer());
          }
        }
      }
    }
  }

  /** A leaf that outlives the call: the same one if the call owns it, and otherwise a copy. */
  Value keep(Value leaf) {
    if (!(leaf instanceof Value.Array array)) {
      return leaf;
    }
    Storage.collectIfCrowded(Objects.requireNonNull(version).memoryLimit());
    Buffer buffer =
        indexOf(array.buffer()) >= 0
            ? array.buffer()
            : copy(array.buffer(), array.element(), array.bytes());
    owned.remove(indexOf(buffer));
    return new Value.Array(array.element(), array.shape(), buffer);
  }

  @Override
  public void close() {
    for (int i = 0; i < owned.size(); i++) {
      owned.get(i).close();
    }
    for (Lease lease = leases; lease != null; lease = lease.next) {
      if (lease.claimed) {
        lease.storage.unclaim();
      }
      lease.storage.release();
    }
  }

  private Buffer allocate(long bytes) {
    Buffer buffer = executable().allocate(bytes);
    owned = plus(owned, buffer);
    return buffer;
  }

  private Executable executable() {
    return Objects.requireNonNull(version).executable();
  }

  @SuppressWarnings("ReferenceEquality")
  private int indexOf(Buffer buffer) {
    int index = owned.size() - 1;
    while (index >= 0 && owned.get(index) != buffer) {
      index--;
    }
    return index;
  }

  /** Lists start as the shared empty one, so that a call on scalars allocates none. */
  private static <T> List<T> plus(List<T> list, T item) {
    List<T> growing = list.isEmpty() ? new ArrayList<>(4) : list;
    growing.add(item);
    return growing;
  }
}
