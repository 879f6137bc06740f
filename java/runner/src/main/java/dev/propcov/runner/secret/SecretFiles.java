package dev.propcov.runner.secret;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Takes the text of each file outside the project for a secret, as soon as code opens it. */
public final class SecretFiles {
  private static final int MAX_BYTES = 64 << 10;
  private static final int MAX_REMEMBERED = 10_000;

  /** The system's own data, which is the same for everyone. */
  private static final String[] PUBLIC_FOLDERS = {"/usr/share", "/usr/lib", "/proc", "/sys"};

  private final Path project;
  private final List<Path> publicFolders = new ArrayList<>();
  private final Set<String> seen = ConcurrentHashMap.newKeySet();

  public SecretFiles(Path project) {
    this.project = project;
  }

  /** Whether a file that is being opened by this name needs a look. */
  public boolean isNew(String name) {
    if (name.endsWith(".class") || name.endsWith(".jar")) {
      return false;
    }
    if (seen.size() > MAX_REMEMBERED) {
      seen.clear();
    }
    return seen.add(name);
  }

  public void learn(Path real) throws IOException {
    if (!Files.isRegularFile(real) || publicFolders().stream().anyMatch(real::startsWith)) {
      return;
    }
    try (RandomAccessFile file = new RandomAccessFile(real.toFile(), "r")) {
      byte[] start = new byte[(int) Math.min(file.length(), MAX_BYTES)];
      file.readFully(start);
      String text = new String(start, StandardCharsets.UTF_8);
      if (text.indexOf('\0') < 0) {
        // The name of a file tells of its content only if that is a single value.
        boolean isOneValue = text.trim().indexOf('\n') < 0;
        Secrets.ALL.add(isOneValue ? String.valueOf(real.getFileName()) : "", text);
      }
    }
  }

  private synchronized List<Path> publicFolders() throws IOException {
    if (publicFolders.isEmpty()) {
      String classPath = System.getProperty("java.class.path", "");
      List<String> folders = new ArrayList<>();
      folders.add(project.toString());
      folders.add(System.getProperty("java.home"));
      for (String entry : classPath.split(File.pathSeparator, -1)) {
        folders.add(entry);
      }
      for (String folder : PUBLIC_FOLDERS) {
        folders.add(folder);
      }
      for (String folder : folders) {
        if (new File(folder).isDirectory()) {
          publicFolders.add(Paths.get(folder).toRealPath());
        }
      }
    }
    return publicFolders;
  }
}
