package effects;

import java.io.IOException;
import java.net.*;
import java.nio.file.*;

/** Works only on the folder and the port that it is given. */
class Archive {
  static long store(Path folder, int port, int size) throws IOException {
    new Socket(InetAddress.getLoopbackAddress(), port).close();
    if (size > 200) {
      Files.createDirectories(folder.resolve("large"));
    }
    return Files.size(Files.write(folder.resolve("data"), new byte[size & 1023]));
  }
}
