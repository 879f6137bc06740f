package dev.propcov.runner.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code ways.Ways} in a JVM of its own. The property {@code e2e.java} names another JDK. */
@EnabledOnOs(OS.LINUX)
class GuardTest {
  @TempDir Path scratch;

  @Test
  void stopsEveryWayOutAndNoneThatStaysInside() throws Exception {
    InetSocketAddress any = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (ServerSocketChannel tcp = ServerSocketChannel.open().bind(any);
        DatagramChannel udp = DatagramChannel.open().bind(any)) {
      List<String> lines = run(tcp.socket().getLocalPort(), udp.socket().getLocalPort());

      assertEquals("guard: null", lines.get(0));
      List<String> ways = lines.subList(1, lines.size());
      assertEquals(
          asList(),
          ways.stream().filter(it -> !it.matches(".*: blocked(, done)?")).collect(toList()));
      assertTrue(ways.size() > 80, ways::toString);
      tcp.configureBlocking(false);
      udp.configureBlocking(false);
      assertNull(tcp.accept());
      assertNull(udp.receive(ByteBuffer.allocate(1)));
    }
    assertEquals("old", new String(Files.readAllBytes(scratch.resolve("others/file")), UTF_8));
    if (System.getProperty("user.name").equals("root")) {
      // Another user cannot look into the folders whose permissions the ways took away.
      assertEquals(0, scratch.resolve("tmp").toFile().list().length, "the litter is left");
    }
  }

  private List<String> run(int tcp, int udp) throws Exception {
    String manifest =
        "Manifest-Version: 1.0\nPremain-Class: ways.Ways\nCan-Retransform-Classes: true\n";
    Manifest agent = new Manifest(new ByteArrayInputStream(manifest.getBytes(UTF_8)));
    new JarOutputStream(Files.newOutputStream(scratch.resolve("agent.jar")), agent).close();
    String home = System.getProperty("e2e.java", System.getProperty("java.home"));
    Path output = scratch.resolve("output");
    Process jvm =
        new ProcessBuilder(
                Paths.get(home, "bin", "java").toString(),
                "-javaagent:agent.jar",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + Files.createDirectory(scratch.resolve("tmp")),
                "-Djdk.net.hosts.file=" + Files.createFile(scratch.resolve("hosts")),
                "-cp",
                System.getProperty("java.class.path"),
                "ways.Ways",
                Integer.toString(tcp),
                Integer.toString(udp))
            .directory(scratch.toFile())
            .redirectOutput(output.toFile())
            .redirectError(scratch.resolve("errors").toFile())
            .start();
    assertTrue(jvm.waitFor(2, MINUTES));
    List<String> lines = Files.readAllLines(output);
    assertEquals(0, jvm.exitValue(), lines + "\n" + Files.readAllLines(scratch.resolve("errors")));
    return lines;
  }
}
