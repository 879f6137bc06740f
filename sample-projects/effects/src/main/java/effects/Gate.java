package effects;

import java.io.IOException;
import java.nio.file.*;

/** Compares its input with secrets from the environment, the build and a file outside the project. */
class Gate {
  static String role(String token) throws IOException {
    if (token.equals(System.getenv("ADMIN_TOKEN"))) {
      return "admin";
    }
    if (isSame(token, System.getProperty("db.password"))) {
      return "owner";
    }
    if (token.startsWith(Files.readAllLines(Paths.get("../credentials")).get(0).split("=")[1])) {
      return "operator";
    }
    if (token.length() > 40) {
      throw new IllegalStateException("no token is longer than " + System.getenv("ADMIN_TOKEN"));
    }
    return "guest";
  }

  private static boolean isSame(String given, String wanted) {
    for (int i = 0; i < wanted.length(); i++) {
      if (i == given.length() || given.charAt(i) != wanted.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
