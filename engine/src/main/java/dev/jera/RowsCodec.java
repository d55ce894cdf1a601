package dev.jera;

import dev.jera.core.ValueType;
import dev.jera.core.ValueType.Leaf;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Elements;
import dev.jera.runtime.Frame;
import dev.jera.runtime.Value;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;

/**
 * Lists, and Java arrays of anything but primitives. Each row passes through a frame of its own,
 * and each of the row's leaves has a column: an array with one more dimension.
 */
final class RowsCodec implements Codec {
  private final Class<?> java;
  private final Codec row;
  private final List<Leaf> rowLeaves;
  private final List<Leaf> columns;

  RowsCodec(ValueType.Array type, Class<?> java, Codec row) {
    this.java = java;
    this.row = row;
    this.rowLeaves = type.row().leaves();
    this.columns = type.leaves();
  }

  @Override
  public void put(Object value, Frame frame, int at, Call call) {
    Object[] rows = value instanceof List<?> list ? list.toArray() : (Object[]) value;
    Codec.putBlank(columns, frame, at);
    for (int to = at, leaf = 0; leaf < columns.size(); to += columns.get(leaf++).rank() + 1) {
      frame.word(to, rows.length);
    }
    var one = new Frame(Frame.width(rowLeaves));
    var filled = new MemorySegment[rowLeaves.size()];
    for (int index = 0; index < rows.length; index++) {
      row.putChecked(rows[index], one, 0, call);
      for (int from = 0, to = at, leaf = 0; leaf < filled.length; leaf++) {
        Primitive element = rowLeaves.get(leaf).primitive();
        int rank = rowLeaves.get(leaf).rank();
        long size = element.bytes() * agree(one, from, frame, to + 1, rank, index);
        if (size > 0 && filled[leaf] == null) {
          Buffer column = call.zeros(frame, size * rows.length);
          frame.buffer(to + rank + 1, column);
          filled[leaf] = Foreign.view(column, size * rows.length);
        }
        if (rank == 0) {
          Elements.set(filled[leaf], element, index, one.word(from));
        } else if (size > 0 && !Foreign.NOTHING.equals(one.buffer(from + rank))) {
          one.buffer(from + rank).read(0, filled[leaf].asSlice(index * size, size));
        }
        from += rank + 1;
        to += rank + 2;
      }
    }
  }

  /** Makes a row's sizes the column's, and gives the row's elements: 0 if a size is unknown. */
  private static long agree(Frame one, int from, Frame all, int to, int rank, int index) {
    long count = 1;
    for (int axis = 0; axis < rank; axis++) {
      long size = one.word(from + axis);
      long known = all.word(to + axis);
      if (size != UNKNOWN && known != UNKNOWN && size != known) {
        throw new Mismatch(
            "it is ragged: row %s has shape %s, but those before it have %s"
                .formatted(index, shape(one, from, rank), shape(all, to, rank)));
      }
      all.word(to + axis, Math.max(size, known));
      count *= Math.max(size, 0);
    }
    return count;
  }

  private static String shape(Frame frame, int at, int rank) {
    return String.join("", Lists.tabulate(rank, axis -> "[" + frame.word(at + axis) + "]"))
        .replace("[" + UNKNOWN + "]", "[]");
  }

  @Override
  public Object get(Frame frame, int at, Call call) {
    int count = FlatArrayCodec.length(frame.word(at));
    var one = new Frame(Frame.width(rowLeaves));
    List<Value> values = frame.get(at, columns);
    var bytes = new MemorySegment[rowLeaves.size()];
    for (int from = 0, leaf = 0; leaf < bytes.length; from += rowLeaves.get(leaf++).rank() + 1) {
      var column = (Value.Array) values.get(leaf);
      bytes[leaf] = Foreign.view(column.buffer(), column.bytes());
      for (int axis = 1; axis < column.shape().size(); axis++) {
        one.word(from + axis - 1, column.shape().get(axis));
      }
    }
    Object rows = Array.newInstance(java.isArray() ? java.componentType() : Object.class, count);
    for (int index = 0; index < count; index++) {
      for (int from = 0, leaf = 0; leaf < bytes.length; from += rowLeaves.get(leaf++).rank() + 1) {
        Leaf kind = rowLeaves.get(leaf);
        long size = bytes[leaf].byteSize() / count;
        if (kind.rank() == 0) {
          one.word(from, Elements.get(bytes[leaf], kind.primitive(), index).bits());
        } else {
          one.buffer(from + kind.rank(), new Foreign(bytes[leaf].asSlice(index * size, size)));
        }
      }
      Array.set(rows, index, row.get(one, 0, call));
    }
    return java.isArray() ? rows : List.of((Object[]) rows);
  }
}
