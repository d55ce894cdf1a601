package dev.jera.spark;

import org.apache.commons.lang3.SerializationException;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.util.Utils;

/** Values travel as bytes, so that it does not matter which serializer a job has chosen. */
final class Packing {
  private Packing() {}

  static byte[] pack(Object value) {
    try {
      return SerializationUtils.serialize(new Object[] {value});
    } catch (SerializationException refused) {
      throw new IllegalArgumentException(
          "a value must be serializable to reach the executors: " + refused.getMessage(), refused);
    }
  }

  static Object unpack(byte[] bytes) {
    return Utils.<Object[]>deserialize(bytes, Utils.getContextOrSparkClassLoader())[0];
  }
}
