package dev.propcov.runner.secret;

import java.util.List;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * The text that this JVM has from the environment, from the build's system properties and from
 * files outside the project. None of it may get into an input, or into what the JVM writes.
 */
public final class Secrets {
  private static final Pattern JVM_PROPERTY =
      Pattern.compile("(?!.*(?i:password))(java|jdk|sun|os|user|file|awt|native|std\\w+)\\..*");

  static final SecretSet ALL = new SecretSet();

  private Secrets() {}

  /** Call it once the build's system properties are set, and before any test's code runs. */
  public static void protect() {
    System.getenv().forEach(ALL::add);
    Properties properties = System.getProperties();
    for (String name : properties.stringPropertyNames()) {
      if (!JVM_PROPERTY.matcher(name).matches()) {
        ALL.add(name, properties.getProperty(name));
      }
    }
    System.setOut(MaskedOutput.around(System.out));
    System.setErr(MaskedOutput.around(System.err));
  }

  /** What is written in the project's code is no secret, wherever else it stands. */
  public static void exempt(List<String> constants) {
    ALL.exempt(constants);
  }

  public static boolean occurIn(CharSequence text) {
    return ALL.occurIn(text);
  }

  /** Code that compares one character at a time would lead a search along a secret. */
  public static boolean startIn(CharSequence text) {
    return ALL.startIn(text);
  }

  /** Whether a number is a secret, or all but one. */
  public static boolean isNear(long number) {
    return ALL.isNear(number);
  }

  /** Puts {@code [secret]} in the place of each. */
  public static String mask(String text) {
    return ALL.mask(text);
  }
}
