package dev.jera;

import dev.jera.core.ValueType;
import dev.jera.runtime.Frame;
import dev.jera.util.Lists;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Tuples, records and the payloads of constructors, as Java records, lists or maps. */
final class ProductCodec implements Codec {
  private final List<Codec> fields;
  private final int[] offsets;
  private final Function<Object, Object[]> takeApart;
  private final Function<Object[], Object> putTogether;

  /** The functions go between a Java value and its parts, in the order of the Futhark fields. */
  private ProductCodec(
      List<ValueType> types,
      List<Type> javaTypes,
      Direction direction,
      Function<Object, Object[]> takeApart,
      Function<Object[], Object> putTogether) {
    this.fields = Lists.zip(types, javaTypes, (type, java) -> Codec.of(type, java, direction));
    this.offsets = new int[types.size()];
    for (int i = 1; i < offsets.length; i++) {
      offsets[i] = offsets[i - 1] + Frame.width(types.get(i - 1).leaves());
    }
    this.takeApart = takeApart;
    this.putTogether = putTogether;
  }

  static ValueType.Product tuple(List<ValueType> types) {
    return new ValueType.Product(
        Lists.tabulate(types.size(), i -> new ValueType.Field("" + i, types.get(i))));
  }

  static ProductCodec of(ValueType.Product type, Type java, Direction direction) {
    Class<?> raw = JavaTypes.raw(java);
    List<String> names = Lists.map(type.fields(), ValueType.Field::name);
    List<ValueType> types = Lists.map(type.fields(), ValueType.Field::type);
    boolean positional = names.equals(Lists.tabulate(names.size(), Integer::toString));
    List<Type> alike = Collections.nCopies(types.size(), JavaTypes.element(java));
    if (raw == List.class && positional) {
      return new ProductCodec(
          types, alike, direction, list -> ((List<?>) list).toArray(), List::of);
    }
    if (raw == Map.class) {
      return new ProductCodec(
          types,
          alike,
          direction,
          map -> values((Map<?, ?>) map, names),
          parts -> map(names, parts));
    }
    if (!raw.isRecord() || raw.getRecordComponents().length != names.size()) {
      throw Mismatch.between(type, java);
    }
    List<RecordComponent> declared = List.of(raw.getRecordComponents());
    List<RecordComponent> ordered =
        positional ? declared : Lists.map(names, name -> component(raw, name));
    var access = new RecordAccess(raw, ordered);
    return new ProductCodec(
        types,
        Lists.map(ordered, RecordComponent::getGenericType),
        direction,
        access::takeApart,
        access::putTogether);
  }

  private static RecordComponent component(Class<?> record, String name) {
    List<RecordComponent> components = List.of(record.getRecordComponents());
    int found = JavaTypes.find(Lists.map(components, RecordComponent::getName), name);
    if (found < 0) {
      throw new Mismatch(record.getSimpleName() + " has no component for the field " + name);
    }
    return components.get(found);
  }

  private static Object[] values(Map<?, ?> map, List<String> names) {
    if (!map.keySet().equals(Set.copyOf(names))) {
      throw new Mismatch("the map needs exactly the keys " + names);
    }
    return Lists.map(names, map::get).toArray();
  }

  private static Map<String, Object> map(List<String> names, Object[] parts) {
    var map = new LinkedHashMap<String, Object>();
    Lists.pairwise(names, List.of(parts), map::put);
    return Collections.unmodifiableMap(map);
  }

  @Override
  public void put(Object value, Frame frame, int at, Call call) {
    Object[] parts = takeApart.apply(value);
    if (parts.length != offsets.length) {
      throw new Mismatch("expected " + offsets.length + " components, not " + parts.length);
    }
    for (int i = 0; i < parts.length; i++) {
      fields.get(i).putChecked(parts[i], frame, at + offsets[i], call);
    }
  }

  @Override
  public Object get(Frame frame, int at, Call call) {
    var parts = new Object[offsets.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = fields.get(i).get(frame, at + offsets[i], call);
    }
    return putTogether.apply(parts);
  }
}
