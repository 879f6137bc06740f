package dev.propcov.host;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.regex.Pattern;

/** Names the platform of a JVM as {@code bin/release} names the folders of the libraries. */
final class Platform {
  static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

  /** What Alpine calls musl, and what the others do. glibc's file has a version in its name. */
  private static final Pattern MUSL = Pattern.compile("(?m)/(ld-musl-[^/\\n]*|libc\\.so)$");

  private Platform() {}

  static String current() {
    return name(System.getProperty("os.name"), System.getProperty("os.arch"), mappedFiles());
  }

  /** The C library is the one that the JVM has mapped, since a system may have both. */
  static String name(String osName, String osArch, String mappedFiles) {
    String system = osName.toLowerCase(Locale.ROOT).replace(' ', '-');
    if (system.startsWith("windows")) {
      system = "windows";
    } else if (system.startsWith("mac")) {
      system = "macos";
    } else if (system.equals("linux") && MUSL.matcher(mappedFiles).find()) {
      system = "linux-musl";
    }
    return system + "-" + osArch.replace("amd64", "x86_64").replace("arm64", "aarch64");
  }

  private static String mappedFiles() {
    try {
      return new String(Files.readAllBytes(Paths.get("/proc/self/maps")), ISO_8859_1);
    } catch (IOException notLinux) {
      return "";
    }
  }
}
