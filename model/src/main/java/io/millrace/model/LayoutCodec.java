package io.millrace.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Converts layouts to bytes and back, and remembers the results. For one thread. */
final class LayoutCodec {
  private static final int MAX_ENTRIES = 4096;

  private final IdentityHashMap<TableLayout, byte[]> encoded = new IdentityHashMap<>();
  private final Map<ByteBuffer, TableLayout> decoded = new HashMap<>();

  byte[] encode(TableLayout layout) {
    bound(encoded);
    return encoded.computeIfAbsent(layout, unseen -> Json.write(unseen).getBytes(UTF_8));
  }

  /** Equal bytes give the same object, so a receiver can compare layouts cheaply. */
  TableLayout decode(byte[] bytes) throws IOException {
    bound(decoded);
    ByteBuffer key = ByteBuffer.wrap(bytes);
    TableLayout layout = decoded.get(key);
    if (layout == null) {
      layout = Json.read(new String(bytes, UTF_8), TableLayout.class);
      decoded.put(key, layout);
    }
    return layout;
  }

  private static void bound(Map<?, ?> cache) {
    if (cache.size() >= MAX_ENTRIES) {
      cache.clear();
    }
  }
}
