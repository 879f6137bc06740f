package effects;

import java.io.File;
import java.io.IOException;
import java.nio.file.*;

/** Files under the folder scratch. Each method names that folder itself, so no input or mutant leaves it. */
class Store {
  static int admit(int size) {
    if (size > 1000) {
      new File("scratch/quota/bystander").delete();
    }
    if (size > 60) {
      return 2;
    }
    return 1;
  }

  static boolean isLeftover(File file) {
    return file.getName().endsWith(".part");
  }

  static void sweep() {
    for (File file : new File("scratch/parts").listFiles()) {
      if (isLeftover(file)) {
        file.delete();
      }
    }
  }

  static int save(int slot) throws IOException {
    Files.write(Paths.get("scratch/slots", "slot" + slot), new byte[1]);
    if (slot == 0) {
      return -1;
    }
    return slot;
  }

  static void remove(String name) throws IOException {
    Path folder = Paths.get("scratch/spaces/own").resolve(name).toAbsolutePath().normalize();
    if (!folder.startsWith(Paths.get("scratch").toAbsolutePath())) {
      Files.write(Paths.get("scratch/fence"), new byte[1]);
      return;
    }
    File[] inside = folder.toFile().listFiles();
    for (int i = 0; inside != null && i < inside.length; i++) {
      inside[i].delete();
    }
  }

  static boolean expires(int days) {
    if (days < 100) {
      throw new IllegalStateException("a bound that is a precondition was lifted");
    }
    return true;
  }
}
