package dev.propcov.runner.guard;

import dev.propcov.runner.bytecode.MethodRewriter.Declaration;
import org.objectweb.asm.Opcodes;

/**
 * The JDK's methods through which all changes to files, all connections, processes and native
 * libraries pass. {@link Checks} says what each means.
 */
enum Checkpoint {
  FILE_DELETE(Need.ALWAYS, "java/io/File", "delete()", "deleteOnExit()"),
  FILE_MAKE_FOLDER(Need.ALWAYS, "java/io/File", "mkdir()"),
  FILE_RENAME(Need.ALWAYS, "java/io/File", "renameTo("),
  FILE_ATTRIBUTES(
      Need.ALWAYS,
      "java/io/File",
      "setLastModified(",
      "setReadOnly()",
      "setReadable(ZZ)",
      "setWritable(ZZ)",
      "setExecutable(ZZ)"),
  /** It stands before the call of {@link #CREATING}, where a temporary file has got its name. */
  FILE_CREATE(
      Need.ALWAYS,
      "java/io/File",
      "createNewFile()",
      "createTempFile(Ljava/lang/String;Ljava/lang/String;Ljava/io/File;)"),
  STREAM_READ(Need.ALWAYS, "java/io/FileInputStream", "open(Ljava/lang/String;)"),
  STREAM_WRITE(Need.ALWAYS, "java/io/FileOutputStream", "open(Ljava/lang/String;Z)"),
  RANDOM_ACCESS(Need.ALWAYS, "java/io/RandomAccessFile", "open(Ljava/lang/String;I)"),
  /** Later versions delete through {@code File}. */
  ZIP_OPEN(
      Need.ON_JAVA_8, "java/util/zip/ZipFile", "<init>(Ljava/io/File;ILjava/nio/charset/Charset;)"),

  PATH_OPEN(
      Need.IN_PROVIDER, "", "newByteChannel(", "newFileChannel(", "newAsynchronousFileChannel("),
  PATH_CREATE(Need.IN_PROVIDER, "", "createDirectory(", "createSymbolicLink("),
  PATH_LINK(Need.IN_PROVIDER, "", "createLink("),
  PATH_DELETE(Need.IN_PROVIDER, "", "delete(", "deleteIfExists("),
  PATH_COPY(Need.IN_PROVIDER, "", "copy("),
  PATH_MOVE(Need.IN_PROVIDER, "", "move("),
  PATH_ATTRIBUTES(Need.IN_VIEWS, "", "set", "write(", "delete("),
  FOLDER_OPEN(Need.IF_PRESENT, "sun/nio/fs/UnixSecureDirectoryStream", "newByteChannel("),
  FOLDER_DELETE(
      Need.IF_PRESENT, "sun/nio/fs/UnixSecureDirectoryStream", "deleteFile(", "deleteDirectory("),
  FOLDER_MOVE(Need.IF_PRESENT, "sun/nio/fs/UnixSecureDirectoryStream", "move("),

  CHANNEL_BIND(Need.ALWAYS, "sun/nio/ch/Net", "bind(Ljava/net/ProtocolFamily;"),
  CHANNEL_CONNECT(
      Need.ALWAYS,
      "sun/nio/ch/Net",
      "connect(Ljava/net/ProtocolFamily;Ljava/io/FileDescriptor;Ljava/net/InetAddress;I)"),
  CHANNEL_SEND(Need.ALWAYS, "sun/nio/ch/DatagramChannelImpl", "send(Ljava/io/FileDescriptor;"),
  WINDOWS_CONNECT(
      Need.IF_PRESENT, "sun/nio/ch/WindowsAsynchronousSocketChannelImpl", "implConnect("),
  SOCKET_BIND(Need.IF_PRESENT, "java/net/AbstractPlainSocketImpl", "bind("),
  SOCKET_CONNECT(Need.IF_PRESENT, "java/net/AbstractPlainSocketImpl", "doConnect("),
  DATAGRAM_BIND(Need.IF_PRESENT, "java/net/AbstractPlainDatagramSocketImpl", "bind("),
  DATAGRAM_CONNECT(Need.IF_PRESENT, "java/net/AbstractPlainDatagramSocketImpl", "connect("),
  DATAGRAM_SEND(Need.ALWAYS, "java/net/DatagramSocket", "send("),
  MULTICAST_SEND(Need.ALWAYS, "java/net/MulticastSocket", "send("),
  LOCAL_BIND(
      Need.IF_PRESENT,
      "sun/nio/ch/UnixDomainSockets",
      "bind(Ljava/io/FileDescriptor;Ljava/nio/file/Path;)"),
  LOCAL_CONNECT(
      Need.IF_PRESENT,
      "sun/nio/ch/UnixDomainSockets",
      "connect(Ljava/io/FileDescriptor;Ljava/nio/file/Path;)"),
  PING(Need.ALWAYS, "java/net/InetAddress", "isReachable(Ljava/net/NetworkInterface;"),
  LOOK_UP_NAME(Need.ALWAYS, "java/net/InetAddress", "getAddressesFromNameService("),
  LOOK_UP_ADDRESS(Need.ALWAYS, "java/net/InetAddress", "getHostFromNameService("),

  PROCESS_START(Need.ALWAYS, "java/lang/ProcessImpl", "start("),
  PROCESS_END(Need.IF_PRESENT, "java/lang/ProcessHandleImpl", "destroyProcess("),
  LIBRARY_LOAD(Need.ALWAYS, "java/lang/Runtime", "load0(", "loadLibrary0("),
  DOWNCALL(Need.IF_PRESENT, "jdk/internal/foreign/abi/AbstractLinker", "downcallHandle("),
  /** The JVM's last step, after its shutdown hooks. */
  HALT(Need.ALWAYS, "java/lang/Shutdown", "halt(I)");

  static final String CREATING = "createFileExclusively";
  private static final String FILE_SYSTEM = "sun/nio/fs/";

  /** When the guard cannot do without it. */
  enum Need {
    ALWAYS,
    ON_JAVA_8,
    /** If this version of the JDK has the class, on this system. */
    IF_PRESENT,
    /** In whichever classes the default file system's provider has these methods. */
    IN_PROVIDER,
    /** In whichever classes implement the views of a file's attributes. */
    IN_VIEWS
  }

  final Need need;
  final String owner;

  /** How the name and descriptor of each of its methods start. */
  @SuppressWarnings("ImmutableEnumChecker") // Nothing changes it.
  final String[] methods;

  Checkpoint(Need need, String owner, String... methods) {
    this.need = need;
    this.owner = owner;
    this.methods = methods;
  }

  boolean isIn(String className, boolean isJava8) {
    switch (need) {
      case IN_PROVIDER:
        return className.startsWith(FILE_SYSTEM) && className.endsWith("FileSystemProvider");
      case IN_VIEWS:
        // The view of a file's owner only calls another view.
        return className.startsWith(FILE_SYSTEM)
            && className.contains("AttributeView")
            && !className.contains("FileOwner");
      default:
        return className.equals(owner) && (isJava8 || need != Need.ON_JAVA_8);
    }
  }

  boolean isIn(Declaration method) {
    boolean mustBePublic = need == Need.IN_PROVIDER || need == Need.IN_VIEWS;
    return (method.access & Opcodes.ACC_BRIDGE) == 0
        && (!mustBePublic || (method.access & Opcodes.ACC_PUBLIC) != 0)
        && takes(method.name.concat(method.descriptor));
  }

  boolean takes(String nameAndDescriptor) {
    for (String start : methods) {
      if (nameAndDescriptor.startsWith(start)) {
        return true;
      }
    }
    return false;
  }
}
