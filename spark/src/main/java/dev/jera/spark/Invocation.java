package dev.jera.spark;

import dev.jera.CancelledException;
import dev.jera.CheckException;
import dev.jera.ExhaustedException;
import dev.jera.Program;
import dev.jera.Signature;
import dev.jera.Structure;
import dev.jera.spark.plan.Batches;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/**
 * An entry point with its arguments, ready for any Dataset that has the columns. Types are checked
 * before any job starts: what does not fit throws {@link IllegalArgumentException}, or {@link
 * dev.jera.ArgumentException} if it is a broadcast value.
 */
public final class Invocation {
  private final Futhark program;
  private final Signature entry;
  private final List<Column> columns = new ArrayList<>();
  private final List<Integer> positions = new ArrayList<>();
  private final byte[] constants;

  Invocation(Futhark program, Signature entry, List<Object> arguments) {
    this.program = program;
    this.entry = entry;
    if (arguments.size() != entry.parameters().size()) {
      throw new IllegalArgumentException(
          "expected %s arguments, not %s, for %s"
              .formatted(entry.parameters().size(), arguments.size(), entry));
    }
    var values = new Object[arguments.size()];
    for (int i = 0; i < values.length; i++) {
      if (arguments.get(i) instanceof Column column) {
        columns.add(column);
        positions.add(i);
        values[i] = columnType(entry.parameters().get(i)).noRows();
      } else {
        values[i] = arguments.get(i);
      }
    }
    if (columns.isEmpty()) {
      throw new IllegalArgumentException("no argument of " + entry.name() + " is a Column");
    }
    constants = Packing.pack(values);
    rehearse(program.checker(), entry.name(), values);
  }

  /**
   * Adds the entry point's results as columns, lazily. It must give one row for each row of a
   * batch. A column of the same name is replaced.
   *
   * @param names one for each result; by default a record's fields, or the entry point's name
   */
  public Dataset<Row> map(Dataset<?> data, String... names) {
    List<Mapping.Output> outputs = Mapping.outputs(entry);
    boolean isTuple = entry.resultStructure() instanceof Structure.Product all && all.isTuple();
    if (names.length != outputs.size() && (names.length > 0 || isTuple)) {
      throw new IllegalArgumentException(
          "%s returns %s, which needs %s column names, not %s"
              .formatted(entry.name(), entry.result(), outputs.size(), names.length));
    }
    List<StructField> results =
        IntStream.range(0, outputs.size())
            .mapToObj(
                i ->
                    DataTypes.createStructField(
                        names.length == 0 ? outputs.get(i).name() : names[i],
                        outputs.get(i).type().dataType(),
                        false))
            .toList();
    Dataset<Row> rows = data.toDF();
    return Batches.extend(rows, columns, results, new Mapping(caller(rows), outputs));
  }

  /**
   * Runs a job that summarises each batch with this entry point, and joins summaries with another,
   * which must be associative and commutative.
   *
   * @return the summary, as {@link Program#call} would give it, unless there are no rows
   */
  @SuppressWarnings("unchecked")
  public <T> Optional<T> aggregate(Dataset<?> data, String join) {
    Summarising.check(entry, program.signature(join));
    Dataset<Row> rows = data.toDF();
    var work = new Summarising(caller(rows), join);
    Dataset<Row> summaries = Batches.fold(rows, columns, List.of(Summarising.PACKED), work);
    return (Optional<T>) work.joinAll(summaries);
  }

  private Caller caller(Dataset<Row> data) {
    List<Caller.Input> inputs =
        IntStream.range(0, columns.size())
            .mapToObj(i -> input(data, columns.get(i), positions.get(i)))
            .toList();
    var context = JavaSparkContext.fromSparkContext(data.sparkSession().sparkContext());
    return new Caller(program.shipment(), entry.name(), inputs, context.broadcast(constants));
  }

  private Caller.Input input(Dataset<Row> data, Column column, int position) {
    StructField[] fields = data.select(column).schema().fields();
    if (fields.length != 1) {
      throw new IllegalArgumentException(column + " is not a single column");
    }
    StructField field = fields[0];
    Signature.Parameter parameter = entry.parameters().get(position);
    ColumnType type = columnType(parameter);
    if (!DataType.equalsIgnoreNullability(field.dataType(), type.dataType())) {
      throw new IllegalArgumentException(
          "column %s has type %s, but parameter %s of %s needs %s"
              .formatted(
                  field.name(),
                  field.dataType().simpleString(),
                  parameter,
                  entry.name(),
                  type.dataType().simpleString()));
    }
    return new Caller.Input(field.name(), type, position);
  }

  private static ColumnType columnType(Signature.Parameter parameter) {
    return ColumnType.of(parameter.structure())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "parameter %s cannot take a column, which is an array of numbers or bools"
                        .formatted(parameter)));
  }

  /** Starts a call on a batch without rows, so that the engine checks the other arguments. */
  private static void rehearse(Program checker, String entry, Object[] arguments) {
    try {
      checker.call(Object.class, entry, arguments);
    } catch (CheckException | CancelledException | ExhaustedException _) {
      // The arguments were accepted, and real batches are never empty.
    }
  }
}
