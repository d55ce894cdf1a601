package dev.jera.cli.server;

import dev.jera.cli.data.BadInput;
import dev.jera.cli.data.Data;
import dev.jera.cli.data.Typed;
import dev.jera.core.ValueType;
import dev.jera.core.ValueType.Leaf;
import dev.jera.runtime.Types;
import dev.jera.runtime.Value;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The commands that put arrays, records and sums together and take them apart. */
record Structures(Catalogue catalogue, Variables variables, Words words, Arena arena) {
  void newArray() {
    String name = words.next();
    ValueType type = catalogue.find(words.next());
    List<Long> shape = words.numbers(Catalogue.rank(type));
    ValueType element = Catalogue.element(type);
    List<List<Data>> rows =
        Lists.map(
            words.exactly(Data.byteSize(Primitive.U8, shape)),
            row -> variables.leaves(List.of(row), List.of(element), arena));
    var leaves = new ArrayList<Data>();
    for (Leaf leaf : type.leaves()) {
      int position = leaves.size();
      if (rows.isEmpty() || element.leaves().isEmpty()) {
        List<Long> inner = Collections.nCopies(leaf.rank() - shape.size(), 0L);
        leaves.add(Data.allocate(leaf.primitive(), Lists.concat(shape, inner), arena));
      } else {
        Data flat = Data.stack(Lists.map(rows, row -> row.get(position)), arena);
        List<Long> whole = Lists.concat(shape, Lists.drop(flat.shape(), 1));
        leaves.add(new Data(flat.element(), whole, flat.bytes()));
      }
    }
    variables.define(name, type, leaves);
  }

  List<Long> shape() {
    Typed<Value> array = variables.get(words.last());
    int rank = Catalogue.rank(array.type());
    return ((Value.Array) array.leaves().getFirst()).shape().subList(0, rank);
  }

  void index() {
    String name = words.next();
    Typed<Value> array = variables.get(words.next());
    List<Cell> cells = cells(array);
    var leaves = new ArrayList<Data>();
    for (Cell cell : cells) {
      Data part = Data.allocate(cell.array.element(), cell.shape, arena);
      cell.array.buffer().read(cell.offset, part.bytes());
      leaves.add(part);
    }
    ValueType element = Catalogue.element(array.type());
    variables.define(name, element, leaves.subList(0, element.leaves().size()));
  }

  void set() {
    Typed<Value> array = variables.get(words.next());
    List<Data> parts =
        variables.leaves(List.of(words.next()), List.of(Catalogue.element(array.type())), arena);
    List<Cell> cells = cells(array).subList(0, parts.size());
    if (!Lists.map(cells, Cell::shape).equals(Lists.map(parts, Data::shape))) {
      throw new BadInput("the value does not have the shape of the array's elements");
    }
    Lists.pairwise(
        cells, parts, (cell, part) -> cell.array.buffer().write(cell.offset, part.bytes()));
  }

  /** Where one element lies in one leaf of an array. */
  private record Cell(Value.Array array, long offset, List<Long> shape) {}

  private List<Cell> cells(Typed<Value> array) {
    List<Long> indices = words.numbers(Catalogue.rank(array.type()));
    words.exactly(0);
    return Lists.map(array.leaves(), leaf -> cell((Value.Array) leaf, indices));
  }

  private static Cell cell(Value.Array array, List<Long> indices) {
    long flat = 0;
    for (int axis = 0; axis < indices.size(); axis++) {
      if (indices.get(axis) >= array.shape().get(axis)) {
        throw new BadInput("index " + indices + " is out of bounds for shape " + array.shape());
      }
      flat = flat * array.shape().get(axis) + indices.get(axis);
    }
    List<Long> shape = Lists.drop(array.shape(), indices.size());
    return new Cell(array, flat * Data.byteSize(array.element(), shape), shape);
  }

  /** Makes a record, or an array of records, from its fields. */
  void join(String kind) {
    String name = words.next();
    ValueType type = catalogue.find(words.next());
    Catalogue.require(type, kind);
    List<ValueType> fields = Lists.map(Catalogue.fields(type), ValueType.Field::type);
    List<Data> leaves = variables.leaves(words.exactly(fields.size()), fields, arena);
    int rank = kind.equals("array") ? Catalogue.rank(type) : 0;
    if (leaves.stream().map(leaf -> leaf.shape().subList(0, rank)).distinct().count() > 1) {
      throw new BadInput("the arrays differ in shape: " + Lists.map(leaves, Data::type));
    }
    if (leaves.size() != type.leaves().size()) {
      throw new BadInput("cannot zip arrays of empty records");
    }
    variables.define(name, type, leaves);
  }

  void unzip() {
    Typed<Data> array = variables.view(words.next(), arena);
    Catalogue.require(array.type(), "array");
    List<ValueType> fields = Lists.map(Catalogue.fields(array.type()), ValueType.Field::type);
    if (Lists.flatMap(fields, ValueType::leaves).size() != array.leaves().size()) {
      throw new BadInput("cannot unzip arrays of empty records");
    }
    variables.define(words.exactly(fields.size()), Typed.split(fields, array.leaves()));
  }

  void project() {
    String name = words.next();
    Typed<Data> field = variables.view(words.next(), arena).field(words.last());
    variables.define(name, field.type(), field.leaves());
  }

  void construct() {
    String name = words.next();
    ValueType type = catalogue.find(words.next());
    List<ValueType.Constructor> constructors = Catalogue.constructors(type);
    String variant = words.next();
    int tag = Lists.map(constructors, ValueType.Constructor::name).indexOf(variant);
    if (tag < 0) {
      throw new BadInput(Catalogue.name(type) + " has no variant " + variant);
    }
    var leaves = new ArrayList<>(List.of(Data.of(new Constant(Primitive.I32, tag))));
    for (ValueType.Constructor constructor : constructors) {
      List<ValueType> payload = constructor.payload();
      leaves.addAll(
          constructor.name().equals(variant)
              ? variables.leaves(words.exactly(payload.size()), payload, arena)
              : Lists.flatMap(payload, this::blank));
    }
    variables.define(name, type, leaves);
  }

  private List<Data> blank(ValueType type) {
    return Lists.zip(
        type.leaves(),
        Types.sizes(type),
        (leaf, sizes) ->
            Data.allocate(
                leaf.primitive(), Lists.map(sizes, size -> Types.constant(size, 0)), arena));
  }

  void destruct() {
    Typed<Data> sum = variables.view(words.next(), arena);
    List<ValueType.Constructor> constructors = Catalogue.constructors(sum.type());
    int tag = tag(sum);
    List<ValueType> before =
        Lists.flatMap(constructors.subList(0, tag), ValueType.Constructor::payload);
    List<Data> leaves =
        Lists.drop(sum.leaves(), 1 + Lists.flatMap(before, ValueType::leaves).size());
    List<ValueType> payload = constructors.get(tag).payload();
    variables.define(words.exactly(payload.size()), Typed.split(payload, leaves));
  }

  String variant() {
    Typed<Data> sum = variables.view(words.last(), arena);
    return Catalogue.constructors(sum.type()).get(tag(sum)).name();
  }

  private static int tag(Typed<Data> sum) {
    long tag = sum.leaves().getFirst().get(0).bits();
    if (tag < 0 || tag >= Catalogue.constructors(sum.type()).size()) {
      throw new BadInput("the restored value is not a " + Catalogue.name(sum.type()));
    }
    return (int) tag;
  }
}
