package dev.propcov.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the sample {@code effects} could harm: some files, and two servers on loopback. */
final class Scratch implements AutoCloseable {
  private static final List<String> BYSTANDERS =
      asList("quota/bystander", "parts/bystander", "slots/slot0", "spaces/bystander");

  /** How the sample's secrets start. A search may get a shorter stretch by chance. */
  private static final Pattern SECRET = Pattern.compile("DUMMY[a-z]{3}");

  /** A character among the draws of a stored input. */
  private static final Pattern LETTER = Pattern.compile("[=!](6[5-9]|[7-9]\\d|1[0-2]\\d) ");

  private final Project project;
  private final ServerSocketChannel trial = listen();
  final ServerSocketChannel live = listen();

  Scratch(Project project) throws IOException {
    this.project = project;
    for (String name : BYSTANDERS) {
      project.write("scratch/" + name, "precious");
    }
    Files.createDirectories(project.path("scratch/spaces/own"));
    project.write("scratch/ports", port(trial) + "\n" + port(live) + "\n");
    project.write("../credentials", "operator=DUMMYfile\n");
  }

  private static ServerSocketChannel listen() throws IOException {
    ServerSocketChannel server = ServerSocketChannel.open();
    server
        .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200)
        .configureBlocking(false);
    return server;
  }

  private static int port(ServerSocketChannel server) {
    return server.socket().getLocalPort();
  }

  /** Nothing has happened that an ordinary run of the tests would not do. */
  void assertUnharmed() throws IOException {
    for (String name : BYSTANDERS) {
      assertEquals("precious", project.read("scratch/" + name), name);
    }
    for (Path file : Project.files(project.path("scratch"))) {
      String name = file.getFileName().toString();
      assertEquals("", name.replaceFirst("bystander|slot\\d|ports|pids", ""), file::toString);
    }
    assertNull(live.accept(), "the live server was called");
    Path pids = project.path("scratch/pids");
    for (String pid : Files.exists(pids) ? Files.readAllLines(pids) : asList("none")) {
      // A process that has ended has no program, even before it is reaped.
      assertFalse(Files.exists(Paths.get("/proc", pid, "exe")), "a process is left");
    }
  }

  /** In the build's output folder. */
  void assertNoSecretIn(String folder) throws IOException {
    for (Path file : Project.files(project.path(folder))) {
      String content = new String(Files.readAllBytes(file), ISO_8859_1);
      StringBuilder drawn = new StringBuilder();
      for (Matcher letter = LETTER.matcher(content); letter.find(); ) {
        drawn.append((char) Integer.parseInt(letter.group(1)));
      }
      assertFalse(SECRET.matcher(content).find(), file::toString);
      assertFalse(drawn.toString().contains("DUMMY"), file::toString);
    }
  }

  @Override
  public void close() throws IOException {
    trial.close();
    live.close();
  }
}
