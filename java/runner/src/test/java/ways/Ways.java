package ways;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.Objects.requireNonNull;

import com.eclipsesource.json.Json;
import dev.propcov.runner.guard.Guard;
import dev.propcov.runner.guard.GuardPlan;
import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes each way under the guard, once towards what is not this JVM's and once towards what is, and
 * prints what came of it. It works in the present folder. Its arguments are the ports of the test's
 * servers. It is outside the runner's packages, whose own effects the guard lets pass.
 */
public final class Ways {
  private static @Nullable Instrumentation instrumentation;

  private Ways() {}

  public static void premain(@Nullable String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] ports) throws Exception {
    FileWays files = new FileWays();
    Map<String, Way<Path>> onFiles = new LinkedHashMap<>(files.all);
    onFiles.putAll(files.unseen);
    Path others = FileWays.furnish(Paths.get("others").toAbsolutePath());
    Process bystander = new ProcessBuilder("sleep", "120").start();

    String plan = "{'isOn':true,'foreignTests':[],'allowed':[],'permits':[],'project':'.'}";
    Guard.install(
        requireNonNull(instrumentation),
        new GuardPlan(Json.parse(plan.replace('\'', '"')).asObject(), emptyList(), emptyMap()));
    System.out.println("guard: " + Guard.switchOn());

    for (Map.Entry<String, Way<Path>> way : onFiles.entrySet()) {
      Path own = FileWays.furnish(FileWays.own());
      boolean isSeen = files.all.containsKey(way.getKey());
      String ofOthers = onFolder(way.getValue(), others, true);
      System.out.println(
          way.getKey() + ": " + ofOthers + ", " + onFolder(way.getValue(), own, isSeen));
    }
    String version = System.getProperty("java.specification.version");
    OutsideWays outside = new OutsideWays(version.equals("1.8") ? 8 : Integer.parseInt(version));
    connect(outside, Integer.parseInt(ports[0]), Integer.parseInt(ports[1]));
    for (Map.Entry<String, Way<Path>> way : outside.never.entrySet()) {
      String outcome = onFolder(in -> way.getValue().take(in.resolve("new")), others, true);
      System.out.println(way.getKey() + ": " + outcome + (bystander.isAlive() ? "" : " ended"));
    }
    bystander.destroy();
    System.exit(0);
  }

  private static void connect(OutsideWays outside, int otherTcp, int otherUdp) throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket tcp = new ServerSocket(0, 50, loopback);
        DatagramSocket udp = new DatagramSocket(0, loopback)) {
      tcp.setSoTimeout(10_000);
      udp.setSoTimeout(10_000);
      for (Map.Entry<String, Way<InetSocketAddress>> way : outside.connections.entrySet()) {
        String refused = take(way.getValue(), new InetSocketAddress(loopback, otherTcp));
        String own = take(way.getValue(), new InetSocketAddress(loopback, tcp.getLocalPort()));
        System.out.println(way.getKey() + ": " + refused + ", " + own);
        tcp.accept().close();
      }
      for (Map.Entry<String, Way<InetSocketAddress>> way : outside.datagrams.entrySet()) {
        String refused = take(way.getValue(), new InetSocketAddress(loopback, otherUdp));
        String own = take(way.getValue(), new InetSocketAddress(loopback, udp.getLocalPort()));
        System.out.println(way.getKey() + ": " + refused + ", " + own);
        udp.receive(new DatagramPacket(new byte[1], 1));
      }
    }
  }

  /** A blocked way must leave the folder as it is, and another must change it if that is seen. */
  private static String onFolder(Way<Path> way, Path folder, boolean isSeen) throws Exception {
    String before = list(folder.toFile());
    String outcome = take(way, folder);
    boolean hasChanged = !list(folder.toFile()).equals(before);
    if (outcome.equals("blocked")) {
      return hasChanged ? "blocked too late" : outcome;
    }
    // Not every file system has extended attributes, and the guard has let the call through.
    boolean isUnsupported = !isSeen && outcome.contains("not supported");
    return isUnsupported ? "done" : hasChanged || !isSeen ? outcome : outcome + " in vain";
  }

  private static <T> String take(Way<T> way, T target) {
    String outcome = "done";
    try {
      way.take(target);
    } catch (Throwable thrown) {
      outcome = thrown.toString();
    }
    return Guard.takeBlocked() != null ? "blocked" : outcome;
  }

  private static String list(File folder) throws Exception {
    String[] names = requireNonNull(folder.list());
    Arrays.sort(names);
    StringBuilder text = new StringBuilder();
    for (String name : names) {
      Path file = folder.toPath().resolve(name);
      text.append(name)
          .append(
              Files.readAttributes(file, "unix:mode,size,nlink,lastModifiedTime", NOFOLLOW_LINKS));
      if (Files.isRegularFile(file) && Files.isReadable(file)) {
        text.append(Arrays.toString(Files.readAllBytes(file)));
      }
    }
    return text.toString();
  }
}
