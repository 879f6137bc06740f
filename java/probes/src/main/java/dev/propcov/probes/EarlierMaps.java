package dev.propcov.probes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Reads back a file of probe maps, so that a class that has not changed is not mapped again. */
final class EarlierMaps {
  private EarlierMaps() {}

  /** The maps by their labels, as far as the file is whole. None if it has another header. */
  static Map<String, byte[]> read(Path file, byte[] header) throws IOException {
    Map<String, byte[]> maps = new HashMap<>();
    ByteBuffer in = ByteBuffer.wrap(Files.exists(file) ? Files.readAllBytes(file) : new byte[0]);
    try {
      boolean fits = Arrays.equals(take(in, header.length), header);
      for (int type; fits && (type = number(in)) != ProbeMaps.END; ) {
        String text = new String(take(in, number(in)), UTF_8);
        if (type == ProbeMaps.LABEL) {
          maps.put(text, take(in, number(in)));
        }
      }
    } catch (BufferUnderflowException cutShort) {
      // The rest is mapped again.
    }
    return maps;
  }

  private static byte[] take(ByteBuffer in, int length) {
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static int number(ByteBuffer in) {
    int value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7f) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
