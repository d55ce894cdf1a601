package dev.jera.core;

import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.stream.IntStream;

/** The type of a value that crosses an entry point. */
public sealed interface ValueType {
  /** The scalars and arrays of scalars that hold such a value, in order. */
  List<Leaf> leaves();

  record Leaf(Primitive primitive, int rank) {}

  record Scalar(Primitive primitive) implements ValueType {
    @Override
    public List<Leaf> leaves() {
      return List.of(new Leaf(primitive, 0));
    }
  }

  /**
   * One array for each leaf of the rows, or an array of {@code bool} if rows have no leaves.
   *
   * @param size as the program writes it, or empty
   */
  record Array(String size, ValueType row) implements ValueType {
    @Override
    public List<Leaf> leaves() {
      List<Leaf> rows = row.leaves();
      return rows.isEmpty()
          ? List.of(new Leaf(Primitive.BOOL, 1))
          : Lists.map(rows, leaf -> new Leaf(leaf.primitive(), leaf.rank() + 1));
    }
  }

  /** A record, or a tuple, whose fields are named 0, 1 and so on. */
  record Product(List<Field> fields) implements ValueType {
    public boolean isTuple() {
      return fields.size() != 1
          && IntStream.range(0, fields.size()).allMatch(i -> fields.get(i).name().equals("" + i));
    }

    @Override
    public List<Leaf> leaves() {
      return Lists.flatMap(fields, field -> field.type().leaves());
    }
  }

  record Field(String name, ValueType type) {}

  /** The constructor's position as an {@code i32}, then every constructor's payload. */
  record Sum(List<Constructor> constructors) implements ValueType {
    @Override
    public List<Leaf> leaves() {
      List<ValueType> payloads = Lists.flatMap(constructors, Constructor::payload);
      return Lists.concat(
          List.of(new Leaf(Primitive.I32, 0)), Lists.flatMap(payloads, ValueType::leaves));
    }
  }

  record Constructor(String name, List<ValueType> payload) {}

  /** A type under the name that the program gives it. An abstract one hides its structure. */
  record Named(String name, boolean isAbstract, ValueType structure) implements ValueType {
    @Override
    public List<Leaf> leaves() {
      return structure.leaves();
    }
  }
}
