package dev.propcov.runner.guard;

import static java.util.Objects.requireNonNull;

import dev.propcov.runner.secret.SecretFiles;
import dev.propcov.runner.weave.Locations;
import java.io.FileDescriptor;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Reads what a call at a {@link Checkpoint} is about to do, and puts that before the rules. */
final class Checks {
  /** The bit of {@code RandomAccessFile}'s private mode that opens a file for writing. */
  private static final int READ_WRITE = 2;

  private final Policy policy;
  private final JdkAccess jdk;
  private final FileRules files;
  private final NetworkRules network;
  private final SecretFiles secrets;

  volatile boolean hasStartedProcess;

  /** Once the JVM has begun to end its processes. */
  volatile boolean isEnding;

  Checks(Policy policy, JdkAccess jdk, FileRules files, SecretFiles secrets) {
    this.policy = policy;
    this.jdk = jdk;
    this.files = files;
    this.secrets = secrets;
    network = new NetworkRules(policy, jdk);
  }

  /** {@code call} has the receiver, and then the arguments. */
  void check(Checkpoint checkpoint, Object[] call)
      throws IOException, ReflectiveOperationException {
    switch (checkpoint) {
      case FILE_DELETE:
        files.delete(file(call[0]));
        break;
      case FILE_MAKE_FOLDER:
        files.create(file(call[0]));
        break;
      case FILE_RENAME:
        files.move(file(call[0]), file(call[1]), true);
        break;
      case FILE_ATTRIBUTES:
        files.alter(file(call[0]), true);
        break;
      case FILE_CREATE:
        files.create(RealPaths.of((String) call[1]));
        break;
      case STREAM_READ:
        read((String) call[1]);
        break;
      case STREAM_WRITE:
        files.write(RealPaths.of((String) call[1]), (Boolean) call[2]);
        break;
      case RANDOM_ACCESS:
        if (((Integer) call[2] & READ_WRITE) != 0) {
          files.write(RealPaths.of((String) call[1]), false);
        }
        read((String) call[1]);
        break;
      case ZIP_OPEN:
        if (((Integer) call[2] & ZipFile.OPEN_DELETE) != 0) {
          files.delete(file(call[1]));
        }
        break;
      case PATH_OPEN:
        open((Path) call[1], (Set<?>) call[2]);
        break;
      case PATH_CREATE:
        files.create((Path) call[1]);
        break;
      case PATH_LINK:
        files.link((Path) call[1], (Path) call[2]);
        break;
      case PATH_DELETE:
        files.delete((Path) call[1]);
        break;
      case PATH_COPY:
        files.put((Path) call[2], replaces(call[3]));
        read(call[1].toString());
        break;
      case PATH_MOVE:
        files.move((Path) call[1], (Path) call[2], replaces(call[3]));
        break;
      case PATH_ATTRIBUTES:
        files.alter(viewed(call[0]), (Boolean) field(call[0], "followLinks"));
        break;
      case FOLDER_OPEN:
        open(inFolder(call[0], call[1]), (Set<?>) call[2]);
        break;
      case FOLDER_DELETE:
        files.delete(inFolder(call[0], call[1]));
        break;
      case FOLDER_MOVE:
        files.move(inFolder(call[0], call[1]), inFolder(call[2], call[3]), true);
        break;
      case CHANNEL_BIND:
        network.bind((FileDescriptor) call[2]);
        break;
      case SOCKET_BIND:
      case DATAGRAM_BIND:
        network.bind((FileDescriptor) field(call[0], "fd"));
        break;
      case CHANNEL_CONNECT:
        network.connect((InetAddress) call[3], (Integer) call[4]);
        break;
      case SOCKET_CONNECT:
      case DATAGRAM_CONNECT:
        network.connect((InetAddress) call[1], (Integer) call[2]);
        break;
      case CHANNEL_SEND:
        send(((InetSocketAddress) call[3]).getAddress(), ((InetSocketAddress) call[3]).getPort());
        break;
      case WINDOWS_CONNECT:
        send(((InetSocketAddress) call[1]).getAddress(), ((InetSocketAddress) call[1]).getPort());
        break;
      case DATAGRAM_SEND:
      case MULTICAST_SEND:
        send(((DatagramPacket) call[1]).getAddress(), ((DatagramPacket) call[1]).getPort());
        break;
      case LOCAL_BIND:
        files.create((Path) call[2]);
        break;
      case LOCAL_CONNECT:
        if (!files.isOwn(RealPaths.target((Path) call[2]))) {
          policy.reachOutside(Action.CONNECT, call[2].toString(), policy.callers());
        }
        break;
      case PING:
        network.ping((InetAddress) call[0]);
        break;
      case LOOK_UP_NAME:
        network.lookUp((String) call[1]);
        break;
      case LOOK_UP_ADDRESS:
        network.lookUp((InetAddress) call[1]);
        break;
      case PROCESS_START:
        start(((String[]) call[1])[0]);
        break;
      case PROCESS_END:
        end();
        break;
      case LIBRARY_LOAD:
        if (call[1] != null && !isJdk((Class<?>) call[1])) {
          policy.reachOutside(Action.LOAD, String.valueOf(call[2]), policy.callers());
        }
        break;
      case DOWNCALL:
        if (!policy.callers().isJdkCalling("jdk.internal.foreign.")) {
          policy.reachOutside(Action.LOAD, "a foreign function", policy.callers());
        }
        break;
      case HALT:
        break;
    }
  }

  private void open(Path path, Set<?> options) throws IOException {
    boolean appends = options.contains(StandardOpenOption.APPEND);
    boolean writes = appends || options.contains(StandardOpenOption.WRITE);
    if (writes && options.contains(StandardOpenOption.CREATE_NEW)) {
      files.create(path);
    } else if (writes) {
      files.write(path, appends);
    }
    if (options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      files.delete(path);
    }
    if (!writes || options.contains(StandardOpenOption.READ)) {
      read(path.toString());
    }
  }

  /** Reading is free, so a path that cannot be followed is for the JDK to refuse. */
  private void read(String name) {
    try {
      Path real = secrets.isNew(name) ? RealPaths.target(RealPaths.of(name)) : null;
      if (real != null && !files.isOwn(real)) {
        secrets.learn(real);
      }
    } catch (IOException | IllegalArgumentException unreadable) {
      // The code gets no text from it either.
    }
  }

  /** With no address, the socket is connected, or the JDK refuses the call. */
  private void send(@Nullable InetAddress address, int port)
      throws IOException, ReflectiveOperationException {
    if (address != null) {
      network.connect(address, port);
    }
  }

  /** No input decides what a library runs as it starts, as Mockito does to attach its agent. */
  private void start(String program) {
    // A test whose process has just been killed would go on, and its next one would be left behind.
    while (isEnding) {
      Thread.interrupted();
      LockSupport.park();
    }
    Callers callers = policy.callers();
    String library = callers.libraryInitializer();
    if (library != null) {
      policy.demand(Action.START, program, Policy.permit("start from", library));
    } else {
      policy.reachOutside(Action.START, program, callers);
    }
    hasStartedProcess = true;
  }

  private void end() {
    Callers callers = policy.callers();
    // Through its `Process`, code ends only what it was allowed to start.
    if (!callers.passThrough("java.lang.ProcessImpl", "destroy")) {
      policy.reachOutside(Action.END, "another process", callers);
    }
  }

  private static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null
        || loader.equals(ClassLoader.getSystemClassLoader().getParent())
        || Locations.isJdk(type.getProtectionDomain())
        // Java 8 has these in tools.jar.
        || type.getName().startsWith("sun.tools.");
  }

  private static boolean replaces(Object options) {
    List<CopyOption> given = Arrays.asList((CopyOption[]) options);
    return given.contains(StandardCopyOption.REPLACE_EXISTING)
        || given.contains(StandardCopyOption.ATOMIC_MOVE);
  }

  private Path file(Object file) throws ReflectiveOperationException {
    return RealPaths.of((String) field(file, "path"));
  }

  private Path viewed(Object view) throws ReflectiveOperationException {
    Object file = jdk.read(view, "file");
    return view.getClass().getName().contains("SecureDirectoryStream")
        ? inFolder(field(view, "this$0"), file)
        : (Path) requireNonNull(file);
  }

  /** With no name, it is the folder of the secure directory stream itself. */
  private Path inFolder(Object stream, @Nullable Object name) throws ReflectiveOperationException {
    Path folder = (Path) field(field(stream, "ds"), "dir");
    return name == null ? folder : folder.resolve((Path) name);
  }

  private Object field(Object owner, String name) throws ReflectiveOperationException {
    return requireNonNull(jdk.read(owner, name), name);
  }
}
