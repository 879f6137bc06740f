package dev.propcov.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;

import dev.propcov.extension.Context;
import dev.propcov.extension.Source;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Checks out from a cached mirror. A commit that the mirror has needs no network; a branch or tag
 * is brought up to date first.
 */
public final class Git implements Source {
  @Override
  public Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    properties.put("URL", "");
    properties.put("checkoutID", "");
    properties.put("CacheDirectory", "../propcov-cache");
    return properties;
  }

  @Override
  public void fetch(Context context) throws IOException, InterruptedException {
    String url = context.requiredProperty("URL");
    if (new File(url).exists()) {
      url = new File(url).getCanonicalPath();
    }
    String revision = context.property("checkoutID");
    if (revision.startsWith("-")) {
      throw new IllegalArgumentException("checkoutID " + revision + " is no commit, tag or branch");
    }
    Path cache = Paths.get(context.requiredProperty("CacheDirectory")).toAbsolutePath();
    if (!Files.isDirectory(cache)) {
      Files.createDirectories(cache);
    }
    String name = UUID.nameUUIDFromBytes(url.getBytes(UTF_8)).toString();
    Path mirror = cache.resolve(name + ".git");
    Path folder = context.directory();
    try (FileChannel lock =
        FileChannel.open(
            cache.resolve(name + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      lock.lock();
      update(context, url, mirror, revision);
      context.run(folder, git("clone", "--quiet", "--no-checkout", "--", mirror.toString(), "."));
    }
    context.run(folder, git("remote", "set-url", "--", "origin", url));
    String wanted = revision.isEmpty() ? "HEAD" : revision;
    if (context.exitCode(folder, git("checkout", "--quiet", "--force", wanted, "--")) != 0) {
      throw new IllegalArgumentException(
          "cannot check out "
              + wanted
              + "\nhelp: make checkoutID a commit, tag or branch of the URL");
    }
  }

  private static void update(Context context, String url, Path mirror, String revision)
      throws IOException, InterruptedException {
    if (!Files.isDirectory(mirror)) {
      // Git removes a clone that fails or is interrupted.
      context.run(context.directory(), git("clone", "--quiet", "--mirror", "--", url, "" + mirror));
      return;
    }
    String here = "--git-dir=" + mirror;
    boolean isFixed =
        revision.matches("\\p{XDigit}{40,}")
            && context.exitCode(mirror, git(here, "cat-file", "-e", revision)) == 0;
    if (!isFixed && context.exitCode(mirror, git(here, "fetch", "--quiet", "--prune")) != 0) {
      context.warn("The repository cannot be reached, so the copy in " + mirror + " is used");
    }
  }

  private static List<String> git(String... arguments) {
    List<String> command = new ArrayList<>(asList("git", "-c", "advice.detachedHead=false"));
    command.addAll(asList(arguments));
    return command;
  }
}
