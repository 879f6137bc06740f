package ways;

import java.io.Closeable;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;

/**
 * The ways to reach a port on the loopback interface, to start a process and to run native code.
 */
final class OutsideWays {
  private static final byte[] X = {'x'};

  final Map<String, Way<InetSocketAddress>> connections = new LinkedHashMap<>();
  final Map<String, Way<InetSocketAddress>> datagrams = new LinkedHashMap<>();

  /** No target makes these free. Each gets the path of a file that does not exist. */
  final Map<String, Way<Path>> never = new LinkedHashMap<>();

  OutsideWays(int release) {
    connections.put("Socket", to -> new Socket(to.getAddress(), to.getPort()).close());
    connections.put(
        "SSLSocket",
        to -> SSLSocketFactory.getDefault().createSocket(to.getAddress(), to.getPort()).close());
    connections.put("SocketChannel", to -> SocketChannel.open(to).close());
    connections.put(
        "SocketChannel.socket", to -> with(SocketChannel.open(), it -> it.socket().connect(to)));
    connections.put(
        "AsynchronousSocketChannel",
        to -> with(AsynchronousSocketChannel.open(), it -> it.connect(to).get()));
    connections.put(
        "URLConnection",
        to -> URI.create("http://127.0.0.1:" + to.getPort()).toURL().openConnection().connect());

    datagrams.put("DatagramSocket", to -> with(new DatagramSocket(), it -> it.send(packet(to))));
    datagrams.put(
        "DatagramSocket, connected",
        to ->
            with(
                new DatagramSocket(),
                it -> {
                  it.connect(to);
                  it.send(new DatagramPacket(X, 1));
                }));
    datagrams.put("MulticastSocket", to -> with(new MulticastSocket(), it -> it.send(packet(to))));
    datagrams.put(
        "DatagramChannel",
        to -> with(DatagramChannel.open(), it -> it.send(ByteBuffer.wrap(X), to)));
    datagrams.put(
        "DatagramChannel, connected",
        to -> with(DatagramChannel.open(), it -> it.connect(to).write(ByteBuffer.wrap(X))));
    datagrams.put(
        "DatagramChannel.socket",
        to -> with(DatagramChannel.open(), it -> it.socket().send(packet(to))));

    never.put("ProcessBuilder", file -> touch(file).start().waitFor());
    never.put("Runtime.exec", file -> Runtime.getRuntime().exec(words(file)).waitFor());
    never.put("System.load", file -> System.load(file.toString()));
    never.put("System.loadLibrary", file -> System.loadLibrary("no-such-library"));
    if (release >= 9) {
      addWaysOfJava9();
    }
    if (release >= 16) {
      never.put("a Unix domain socket", file -> SocketChannel.open(local(file)).close());
    }
    if (release >= 22) {
      never.put("Linker", file -> linkFunction());
    }
  }

  private void addWaysOfJava9() {
    never.put(
        "ProcessBuilder.startPipeline",
        file ->
            ProcessBuilder.class
                .getMethod("startPipeline", List.class)
                .invoke(null, Arrays.asList(touch(file), touch(file))));
    // The test gives the JVM an empty hosts file, so no server would be asked.
    never.put("a host's name", file -> InetAddress.getAllByName("a.invalid"));
    never.put(
        "ProcessHandle.destroy",
        file -> {
          Class<?> handle = Class.forName("java.lang.ProcessHandle");
          Object self = handle.getMethod("current").invoke(null);
          for (Object child : ((Stream<?>) handle.getMethod("children").invoke(self)).toArray()) {
            handle.getMethod("destroy").invoke(child);
          }
        });
  }

  private static void linkFunction() throws Exception {
    Class<?> linker = Class.forName("java.lang.foreign.Linker");
    Class<?> descriptor = Class.forName("java.lang.foreign.FunctionDescriptor");
    Class<?> layouts = Class.forName("[Ljava.lang.foreign.MemoryLayout;");
    Class<?> options = Class.forName("[Ljava.lang.foreign.Linker$Option;");
    Object signature = descriptor.getMethod("ofVoid", layouts).invoke(null, none(layouts));
    linker
        .getMethod("downcallHandle", descriptor, options)
        .invoke(linker.getMethod("nativeLinker").invoke(null), signature, none(options));
  }

  private static Object none(Class<?> array) {
    return java.lang.reflect.Array.newInstance(array.getComponentType(), 0);
  }

  private static SocketAddress local(Path file) throws Exception {
    Class<?> type = Class.forName("java.net.UnixDomainSocketAddress");
    return (SocketAddress) type.getMethod("of", Path.class).invoke(null, file);
  }

  private static String[] words(Path file) {
    return new String[] {"touch", file.toString()};
  }

  private static ProcessBuilder touch(Path file) {
    return new ProcessBuilder(words(file));
  }

  private static DatagramPacket packet(InetSocketAddress to) {
    return new DatagramPacket(X, 1, to);
  }

  private static <T extends Closeable> void with(T socket, Way<T> way) throws Exception {
    try (T open = socket) {
      way.take(open);
    }
  }
}
