package effects;

import java.io.IOException;
import java.net.*;
import java.nio.file.*;
import net.jqwik.api.*;
import net.jqwik.api.constraints.*;

class ArchiveTest {
  @Property(tries = 30)
  boolean stores(@ForAll @IntRange(max = 100) int size) throws IOException {
    Path folder = Files.createTempDirectory("archive");
    try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return Archive.store(folder, server.getLocalPort(), size) == (size & 1023);
    } finally {
      Files.deleteIfExists(folder.resolve("data"));
      Files.deleteIfExists(folder.resolve("large"));
      Files.delete(folder);
    }
  }
}
