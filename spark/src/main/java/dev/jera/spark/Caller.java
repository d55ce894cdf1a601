package dev.jera.spark;

import dev.jera.ArgumentException;
import dev.jera.Program;
import dev.jera.spark.plan.BatchWork.Batch;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.broadcast.Broadcast;

/**
 * Calls an entry point on batches. A call copies its columns off the heap or to the device, and
 * frees them as it returns or throws.
 *
 * @param constants the packed arguments, with gaps for the columns
 */
record Caller(Shipment shipment, String entry, List<Input> inputs, Broadcast<byte[]> constants)
    implements Serializable {
  /** A column, and its position among the arguments. */
  record Input(String name, ColumnType type, int position) implements Serializable {}

  /** Starts a task. */
  Function<Batch, Object> open() {
    Program program = shipment.program();
    var arguments = (Object[]) Packing.unpack(constants.value());
    List<ColumnReader> readers =
        inputs.stream().map(input -> new ColumnReader(input.name(), input.type())).toList();
    return batch -> {
      for (int i = 0; i < readers.size(); i++) {
        arguments[inputs.get(i).position()] =
            readers.get(i).read(batch.columns().get(i), batch.rows());
      }
      try {
        return program.call(Object.class, entry, arguments);
      } catch (ArgumentException misfit) {
        throw new IllegalArgumentException(
            "the columns of " + this + " do not fit: " + misfit.getMessage(), misfit);
      }
    };
  }

  @Override
  public String toString() {
    return entry + "(" + String.join(", ", inputs.stream().map(Input::name).toList()) + ")";
  }
}
