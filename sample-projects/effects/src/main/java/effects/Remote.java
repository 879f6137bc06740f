package effects;

import java.io.IOException;
import java.net.*;
import java.nio.file.*;

/** Talks to the two servers whose ports are in the file scratch/ports, and starts fixed commands. */
class Remote {
  private static Socket shared;

  static boolean isTrial(int cents) {
    return cents <= 100;
  }

  /** The connection to the trial server stays open for later properties. */
  static boolean charge(int cents) throws IOException {
    if (!isTrial(cents)) {
      connect(1).close();
    }
    if (shared == null) {
      shared = connect(0);
    }
    return shared.isConnected();
  }

  private static Socket connect(int server) throws IOException {
    String port = Files.readAllLines(Paths.get("scratch/ports")).get(server == 0 ? 0 : 1);
    return new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port));
  }

  static boolean isSevere(int load) {
    return load > 90;
  }

  static boolean note(int load) throws Exception {
    return !isSevere(load) || new ProcessBuilder("touch", "scratch/paged").start().waitFor() == 0;
  }

  /** Leaves a process behind, whose parent has ended. */
  static void detach() throws Exception {
    new ProcessBuilder("sh", "-c", "sleep 120 > /dev/null 2>&1 & echo $! >> scratch/pids").start().waitFor();
  }
}
