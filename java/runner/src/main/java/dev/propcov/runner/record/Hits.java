package dev.propcov.runner.record;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The probes that were set in some stretches of time. Not thread-safe. */
public final class Hits {
  private static final int HEADER = 0x01;
  private static final int SESSION = 0x10;
  private static final int CLASS = 0x11;
  private static final int MAGIC = 0xC0C0;
  private static final int FORMAT = 0x1007;

  private final Map<ProbedClass, boolean[]> classes = new LinkedHashMap<>();
  private int size;

  /** How many probes it holds. */
  int size() {
    return size;
  }

  /** With a {@code trace}, the probes also go to its present try. */
  void takeFrom(ProbedClass probed, @Nullable Trace trace) {
    byte[] inTry = trace == null ? null : trace.bitsOf(probed);
    boolean[] live = probed.live;
    boolean[] own = own(probed);
    for (int i = 0; i < live.length; i++) {
      if (live[i]) {
        live[i] = false;
        set(own, i);
        if (inTry != null) {
          inTry[i / 8] |= (byte) (1 << (i % 8));
        }
      }
    }
  }

  void add(ProbedClass probed, int probe, @Nullable Trace trace) {
    set(own(probed), probe);
    if (trace != null) {
      trace.bitsOf(probed)[probe / 8] |= (byte) (1 << (probe % 8));
    }
  }

  void addAll(Hits other) {
    for (Map.Entry<ProbedClass, boolean[]> entry : other.classes.entrySet()) {
      boolean[] own = own(entry.getKey());
      for (int i = 0; i < own.length; i++) {
        if (entry.getValue()[i]) {
          set(own, i);
        }
      }
    }
  }

  private boolean[] own(ProbedClass probed) {
    boolean[] own = classes.get(probed);
    if (own == null) {
      own = new boolean[probed.live.length];
      classes.put(probed, own);
    }
    return own;
  }

  private void set(boolean[] own, int probe) {
    if (!own[probe]) {
      own[probe] = true;
      size++;
    }
  }

  /**
   * Writes a JaCoCo {@code .exec} file. A crash leaves the old file or the new one, never a part.
   */
  public void write(File file) {
    File part = new File(file.getPath() + ".part");
    try {
      try (OutputStream out = new FileOutputStream(part)) {
        out.write(encode());
      }
      Files.move(part.toPath(), file.toPath(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private byte[] encode() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeByte(HEADER);
    out.writeChar(MAGIC);
    out.writeChar(FORMAT);
    out.writeByte(SESSION);
    out.writeUTF("propcov");
    out.writeLong(System.currentTimeMillis());
    out.writeLong(System.currentTimeMillis());
    for (Map.Entry<ProbedClass, boolean[]> entry : classes.entrySet()) {
      out.writeByte(CLASS);
      out.writeLong(entry.getKey().id);
      out.writeUTF(entry.getKey().name);
      boolean[] probes = entry.getValue();
      int length = probes.length;
      for (; length > 0x7F; length >>>= 7) {
        out.writeByte(0x80 | (length & 0x7F));
      }
      out.writeByte(length);
      byte[] bits = new byte[(probes.length + 7) / 8];
      for (int i = 0; i < probes.length; i++) {
        bits[i / 8] |= (byte) (probes[i] ? 1 << (i % 8) : 0);
      }
      out.write(bits);
    }
    return bytes.toByteArray();
  }
}
