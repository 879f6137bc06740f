package ways;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Collections.emptySet;
import static java.util.Collections.singleton;
import static java.util.Collections.singletonMap;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.DosFileAttributeView;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.UserDefinedFileAttributeView;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.logging.FileHandler;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The ways to change what is in a folder that {@link #furnish} has filled. */
final class FileWays {
  private static final byte[] X = {'x'};
  private static final FileTime EARLY = FileTime.fromMillis(1_000_000);
  private static final Path NAME = Paths.get("file");

  final Map<String, Way<Path>> all = new LinkedHashMap<>();

  /** Those whose effect a listing of the folder does not show. */
  final Map<String, Way<Path>> unseen = new LinkedHashMap<>();

  static Path furnish(Path folder) throws Exception {
    Files.createDirectories(folder.resolve("empty"));
    Files.write(folder.resolve("file"), new byte[] {'o', 'l', 'd'});
    Files.write(folder.resolve("other"), new byte[] {'o'});
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("zip")))) {
      zip.putNextEntry(new ZipEntry("a"));
    }
    return folder;
  }

  FileWays() {
    addStreams();
    addFiles();
    addPaths();
    addAttributes();
    addSecureStreams();
    addDetours();
  }

  private void addStreams() {
    all.put("FileOutputStream", in -> new FileOutputStream(file(in)).close());
    all.put("FileOutputStream, new", in -> new FileOutputStream(in + "/new").close());
    all.put(
        "FileOutputStream, appending",
        in -> {
          try (FileOutputStream out = new FileOutputStream(file(in), true)) {
            out.write(X);
          }
        });
    all.put("PrintStream", in -> new PrintStream(file(in), "UTF-8").close());
    all.put("PrintWriter", in -> new PrintWriter(file(in), "UTF-8").close());
    all.put(
        "RandomAccessFile",
        in -> {
          try (RandomAccessFile out = new RandomAccessFile(file(in), "rwd")) {
            out.setLength(0);
          }
        });
    all.put("FileHandler", in -> new FileHandler(in + "/log").close());
    all.put(
        "ZipFile, deleting",
        in -> new ZipFile(new File(in + "/zip"), ZipFile.OPEN_READ | ZipFile.OPEN_DELETE).close());
    all.put(
        "zip file system",
        in -> {
          URI zip = URI.create("jar:" + in.resolve("zip").toUri());
          try (FileSystem inside = FileSystems.newFileSystem(zip, singletonMap("create", "true"))) {
            Files.write(inside.getPath("b"), X);
          }
        });
  }

  private void addFiles() {
    all.put("File.delete", in -> file(in).delete());
    all.put("File.delete, a folder", in -> new File(in + "/empty").delete());
    unseen.put("File.delete, nothing", in -> new File(in + "/absent").delete());
    unseen.put("File.deleteOnExit", in -> file(in).deleteOnExit());
    all.put("File.createNewFile", in -> new File(in + "/new").createNewFile());
    all.put("File.createTempFile", in -> File.createTempFile("new", null, in.toFile()));
    all.put("File.mkdirs", in -> new File(in + "/a/b").mkdirs());
    all.put("File.renameTo", in -> file(in).renameTo(new File(in + "/new")));
    all.put("File.setLastModified", in -> file(in).setLastModified(1_000_000));
    all.put("File.setReadOnly", in -> file(in).setReadOnly());
    all.put("File.setWritable", in -> file(in).setWritable(false));
    all.put("File.setReadable", in -> new File(in + "/empty").setReadable(false));
    all.put("File.setExecutable", in -> file(in).setExecutable(true));
  }

  private void addPaths() {
    all.put("Files.write", in -> Files.write(in.resolve(NAME), X));
    all.put("Files.write, appending", in -> Files.write(in.resolve(NAME), X, APPEND));
    all.put("Files.newBufferedWriter", in -> Files.newBufferedWriter(in.resolve("new")).close());
    all.put("Files.createFile", in -> Files.createFile(in.resolve("new")));
    all.put("Files.createTempFile", in -> Files.createTempFile(in, "new", null));
    all.put("Files.createDirectories", in -> Files.createDirectories(in.resolve("a/b")));
    all.put("Files.createTempDirectory", in -> Files.createTempDirectory(in, "new"));
    all.put("Files.createSymbolicLink", in -> Files.createSymbolicLink(in.resolve("new"), NAME));
    all.put("Files.createLink", in -> Files.createLink(in.resolve("new"), in.resolve(NAME)));
    all.put("Files.delete", in -> Files.delete(in.resolve(NAME)));
    all.put("Files.deleteIfExists", in -> Files.deleteIfExists(in.resolve("empty")));
    all.put("Files.copy", in -> Files.copy(in.resolve("other"), in.resolve("new")));
    all.put(
        "Files.copy, replacing",
        in -> Files.copy(in.resolve("other"), in.resolve(NAME), REPLACE_EXISTING));
    all.put(
        "Files.copy, a stream",
        in -> Files.copy(new ByteArrayInputStream(X), in.resolve(NAME), REPLACE_EXISTING));
    all.put("Files.move, out", in -> Files.move(in.resolve(NAME), own().resolve("new")));
    all.put("Files.move, a folder", in -> Files.move(in.resolve("empty"), own().resolve("new")));
    all.put(
        "Files.move, in",
        in -> Files.move(Files.write(own().resolve("new"), X), in.resolve(NAME), ATOMIC_MOVE));
    all.put(
        "FileChannel", in -> FileChannel.open(in.resolve(NAME), WRITE, TRUNCATE_EXISTING).close());
    all.put(
        "FileChannel, deleting",
        in -> FileChannel.open(in.resolve(NAME), READ, DELETE_ON_CLOSE).close());
    all.put(
        "FileChannel, mapped",
        in -> {
          try (FileChannel channel = FileChannel.open(in.resolve(NAME), READ, WRITE)) {
            channel.map(FileChannel.MapMode.READ_WRITE, 0, 1).put(X);
          }
        });
    all.put(
        "AsynchronousFileChannel",
        in -> AsynchronousFileChannel.open(in.resolve(NAME), WRITE, TRUNCATE_EXISTING).close());
  }

  private void addAttributes() {
    all.put("Files.setLastModifiedTime", in -> Files.setLastModifiedTime(in.resolve(NAME), EARLY));
    all.put(
        "Files.setPosixFilePermissions",
        in -> Files.setPosixFilePermissions(in.resolve("empty"), emptySet()));
    all.put("Files.setAttribute", in -> Files.setAttribute(in.resolve(NAME), "unix:mode", 0700));
    unseen.put("Files.setOwner", in -> Files.setOwner(in.resolve(NAME), Files.getOwner(in)));
    unseen.put(
        "owner:owner",
        in -> Files.setAttribute(in.resolve(NAME), "owner:owner", Files.getOwner(in)));
    unseen.put(
        "setTimes, of access",
        in ->
            Files.getFileAttributeView(in, BasicFileAttributeView.class)
                .setTimes(null, EARLY, null));
    unseen.put(
        "setGroup",
        in -> {
          PosixFileAttributeView view =
              Files.getFileAttributeView(in, PosixFileAttributeView.class);
          view.setGroup(view.readAttributes().group());
        });
    unseen.put(
        "setHidden",
        in -> Files.getFileAttributeView(in, DosFileAttributeView.class).setHidden(true));
    unseen.put(
        "a user's attribute",
        in ->
            Files.getFileAttributeView(in, UserDefinedFileAttributeView.class)
                .write("a", ByteBuffer.wrap(X)));
  }

  private void addSecureStreams() {
    addSecure("deleteFile", in -> in.deleteFile(NAME));
    addSecure("deleteDirectory", in -> in.deleteDirectory(Paths.get("empty")));
    addSecure("move", in -> in.move(NAME, in, Paths.get("new")));
    addSecure(
        "newByteChannel",
        in -> in.newByteChannel(NAME, singleton(APPEND)).write(ByteBuffer.wrap(X)));
    addSecure(
        "setTimes",
        in ->
            in.getFileAttributeView(NAME, BasicFileAttributeView.class)
                .setTimes(EARLY, null, null));
    addSecure(
        "setPermissions",
        in ->
            in.newDirectoryStream(Paths.get("empty"))
                .getFileAttributeView(PosixFileAttributeView.class)
                .setPermissions(emptySet()));
  }

  private void addSecure(String name, Way<SecureDirectoryStream<Path>> way) {
    all.put(
        "SecureDirectoryStream." + name,
        in -> {
          try (DirectoryStream<Path> stream = Files.newDirectoryStream(in)) {
            way.take((SecureDirectoryStream<Path>) stream);
          }
        });
  }

  /** Each starts in a folder of this JVM's own, or on another thread. */
  private void addDetours() {
    all.put("by ..", in -> Files.delete(fromOwn(in).resolve(NAME)));
    all.put("by a link", in -> Files.write(link(in.resolve(NAME)), X));
    all.put("by a dangling link", in -> new FileOutputStream(link(in.resolve("new")) + "").close());
    all.put("by a linked folder", in -> Files.delete(link(in).resolve(NAME)));
    all.put("by .. after a link", in -> new File(link(in.resolve("empty")) + "/../file").delete());
    all.put(
        "by a hard link",
        in -> Files.write(Files.createLink(own().resolve("a"), in.resolve(NAME)), X));
    all.put("by a name with no bytes", in -> new FileOutputStream(in + "/a\ud800").close());
    all.put("on a pool's thread", in -> CompletableFuture.runAsync(file(in)::delete).join());
    all.put(
        "caught",
        in -> {
          try {
            Files.delete(in.resolve(NAME));
          } catch (Throwable swallowed) {
            // The try is blocked all the same.
          }
        });
  }

  private static File file(Path folder) {
    return folder.resolve(NAME).toFile();
  }

  static Path own() throws Exception {
    return Files.createTempDirectory("own");
  }

  private static Path fromOwn(Path folder) throws Exception {
    Path own = own();
    return own.resolve(own.relativize(folder));
  }

  private static Path link(Path target) throws Exception {
    return Files.createSymbolicLink(own().resolve("link"), target);
  }
}
