package dev.propcov.runner.guard;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Ends the processes that descend from this JVM, and no others. */
final class Descendants {
  /** The variable to which {@code fork.rs} gives a value of its own in each JVM. */
  private static final String MARK = "PROPCOV_JVM";

  private Descendants() {}

  static void kill() throws ReflectiveOperationException, IOException, InterruptedException {
    killChildren();
    killOrphans();
  }

  private static void killChildren()
      throws ReflectiveOperationException, IOException, InterruptedException {
    Class<?> handle;
    try {
      handle = Class.forName("java.lang.ProcessHandle");
    } catch (ClassNotFoundException java8) {
      killWithSystemTools();
      return;
    }
    Object descendants =
        handle.getMethod("descendants").invoke(handle.getMethod("current").invoke(null));
    for (Object descendant : ((Stream<?>) descendants).toArray()) {
      handle.getMethod("destroyForcibly").invoke(descendant);
    }
  }

  private static void killWithSystemTools() throws IOException, InterruptedException {
    String name = ManagementFactory.getRuntimeMXBean().getName();
    String self = name.substring(0, name.indexOf('@'));
    if (File.separatorChar == '\\') {
      new ProcessBuilder("taskkill", "/F", "/T", "/PID", self).start().waitFor();
      return;
    }
    Map<String, List<String>> children = new HashMap<>();
    Process ps = new ProcessBuilder("ps", "-A", "-o", "pid=", "-o", "ppid=").start();
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(ps.getInputStream(), StandardCharsets.US_ASCII))) {
      lines
          .lines()
          .map(line -> line.trim().split("\\s+", 2))
          .forEach(
              ids -> children.computeIfAbsent(ids[1], parent -> new ArrayList<>()).add(ids[0]));
    }
    List<String> family = new ArrayList<>(Collections.singleton(self));
    for (int i = 0; i < family.size(); i++) {
      family.addAll(children.getOrDefault(family.get(i), Collections.emptyList()));
    }
    kill(family.subList(1, family.size()));
  }

  /** A process whose parent has ended is no descendant any more, but Linux shows its variables. */
  private static void killOrphans() throws IOException, InterruptedException {
    String own = System.getenv(MARK);
    String[] all = new File("/proc").list();
    if (own == null || all == null || !new File("/proc/self/environ").exists()) {
      return;
    }
    String self = Paths.get("/proc/self").toRealPath().getFileName().toString();
    List<String> marked = new ArrayList<>();
    for (String id : all) {
      if (id.matches("\\d+") && !id.equals(self) && hasVariable(id, MARK + "=" + own)) {
        marked.add(id);
      }
    }
    kill(marked);
  }

  private static boolean hasVariable(String id, String entry) {
    try {
      byte[] variables = Files.readAllBytes(Paths.get("/proc", id, "environ"));
      return ("\0" + new String(variables, StandardCharsets.ISO_8859_1))
          .contains("\0" + entry + "\0");
    } catch (IOException endedOrAnotherUsers) {
      return false;
    }
  }

  private static void kill(List<String> ids) throws IOException, InterruptedException {
    if (!ids.isEmpty()) {
      new ProcessBuilder("sh", "-c", "kill -9 " + String.join(" ", ids)).start().waitFor();
    }
  }
}
