package io.millrace.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Converts what batches have in common to bytes and back, and remembers the results. For one
 * thread.
 */
final class CachedJson {
  private static final int MAX_ENTRIES = 4096;

  private final IdentityHashMap<Object, byte[]> encoded = new IdentityHashMap<>();
  private final Map<ByteBuffer, Object> decoded = new HashMap<>();

  byte[] encode(Object value) {
    bound(encoded);
    return encoded.computeIfAbsent(value, unseen -> Json.write(unseen).getBytes(UTF_8));
  }

  /** Equal bytes give the same object, so a receiver can compare them cheaply. */
  <T> T decode(byte[] bytes, Class<T> type) throws IOException {
    bound(decoded);
    ByteBuffer key = ByteBuffer.wrap(bytes);
    Object value = decoded.get(key);
    if (value == null) {
      value = Json.read(new String(bytes, UTF_8), type);
      decoded.put(key, value);
    }
    return type.cast(value);
  }

  private static void bound(Map<?, ?> cache) {
    if (cache.size() >= MAX_ENTRIES) {
      cache.clear();
    }
  }
}
