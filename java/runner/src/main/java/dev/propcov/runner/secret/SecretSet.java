package dev.propcov.runner.secret;

import java.io.File;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Texts that may be secrets. A value counts unless it is ordinary: short, a locale, or a path.
 *
 * <p>Code seldom uses a value whole, so the parts that look like settings or keys count too. So
 * does any stretch of {@link #STRETCH} characters in a key, since messages abbreviate.
 */
final class SecretSet {
  static final String MASK = "[secret]";

  /** A shorter value is ordinary, unless its name says that it is a secret. */
  private static final int STRETCH = 8;

  /** Of a value that is no key, this much of its start gives it away too. */
  private static final int START = 12;

  /** A search that closes in on a number leaves inputs that are this near to it. */
  private static final int NEAR = 16;

  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)pass|pwd|secret|token|key|credential|auth(?!or)|(^|[^a-z])pin($|[^a-z])");
  private static final Pattern ORDINARY =
      Pattern.compile(
          "(?i)true|false|null|none|localhost|127\\.0\\.0\\.1|([a-z]{2,3}[_-][a-z]{2}|C)(\\.utf-?8)?"
              + "|iso-8859-\\d+|us-ascii|windows-\\d{3,4}|(africa|america|asia|australia|europe)/\\w+");

  /** These name tests, as the reports do. */
  private static final Pattern TEST_SETTING =
      Pattern.compile("(-[DP])?(propcov\\..*|(it\\.)?test)");

  private static final Pattern LINE_SETTING = Pattern.compile("([\\w.-]++)\\s*+[=:]\\s*+(.+)");
  private static final Pattern SETTING =
      Pattern.compile("(?<![\\w.-])([\\w.-]++)[\"']?\\s*+[=:>]\\s*+[\"']?([^\\s\"'<,;&]++)");
  private static final Pattern PASSWORD_IN_URL = Pattern.compile("://[^:/@\\s]*+:([^@/\\s]++)@");
  private static final Pattern WORD = Pattern.compile("[\\w+-]{" + STRETCH + ",}");

  /** A frame, and the class of a throwable: code's own names, by which failures are told apart. */
  private static final Pattern CODE =
      Pattern.compile(
          "(?m)^\\s+at [\\w.$/<>@ -]+\\([\\w.$: ]*\\)$"
              + "|(?<![\\w.$])([a-z]\\w*+\\.)++[A-Z][\\w$]*(Exception|Error|Failure)\\b");

  private final Needles needles = new Needles();

  /** How keys and passwords start. These are too short to mask, but no input may have one. */
  private final Needles starts = new Needles();

  private volatile long[] numbers = new long[0];

  /** Takes a variable, a system property or a file's text. */
  void add(String name, String value) {
    for (String untrimmed : value.split("[\r\n]+", -1)) {
      String line = untrimmed.trim();
      if (!addValue(name, line)) {
        continue;
      }
      Matcher whole = LINE_SETTING.matcher(line);
      if (whole.matches()) {
        addValue(whole.group(1), whole.group(2));
      }
      for (Matcher setting = SETTING.matcher(line); setting.find(); ) {
        addValue(setting.group(1), setting.group(2));
      }
      for (Matcher url = PASSWORD_IN_URL.matcher(line); url.find(); ) {
        addValue("password", url.group(1));
      }
      for (Matcher word = WORD.matcher(line); word.find(); ) {
        if (isKey(word.group())) {
          addValue("", word.group());
        }
      }
    }
  }

  /** Returns false for an ordinary value. */
  private boolean addValue(String name, String value) {
    if (value.length() < Needles.SHORTEST) {
      return false;
    }
    boolean isNamed = SECRET_NAME.matcher(name).find();
    if ((value.length() < STRETCH && !isNamed)
        || isPath(value)
        || ORDINARY.matcher(value).matches()
        || TEST_SETTING.matcher(name).matches()) {
      return false;
    }
    needles.add(value);
    if (isKey(value) || (isNamed && value.indexOf(' ') < 0)) {
      starts.add(value.substring(0, Needles.SHORTEST));
      for (int at = 0; at + STRETCH <= value.length(); at++) {
        needles.add(value.substring(at, at + STRETCH));
      }
    } else if (value.length() > START && value.indexOf(' ') < 0) {
      needles.add(value.substring(0, START));
    }
    if (value.length() < 19 && count(value, '0', '9') == value.length()) {
      addNumber(Long.parseLong(value));
    }
    return true;
  }

  private synchronized void addNumber(long number) {
    long[] more = Arrays.copyOf(numbers, numbers.length + 1);
    more[numbers.length] = number;
    Arrays.sort(more);
    numbers = more;
  }

  /** Whether it is one word with both letters and digits. */
  private static boolean isKey(String value) {
    int digits = count(value, '0', '9');
    return digits > 0
        && count(value.toLowerCase(Locale.ROOT), 'a', 'z') > 0
        && WORD.matcher(value).matches();
  }

  private static int count(String text, char least, char most) {
    int count = 0;
    for (int i = 0; i < text.length(); i++) {
      count += text.charAt(i) >= least && text.charAt(i) <= most ? 1 : 0;
    }
    return count;
  }

  /** A key in Base64 may start with a slash too, so the folder must exist. */
  private static boolean isPath(String value) {
    for (String entry : value.split(File.pathSeparator, -1)) {
      File file = new File(entry);
      File folder = file.getParentFile();
      if (!file.isAbsolute()) {
        return false;
      }
      if (file.exists() || (folder != null && folder.getParent() != null && folder.exists())) {
        return true;
      }
    }
    return false;
  }

  /** What is written in the project's code is no secret, wherever else it stands. */
  synchronized void exempt(List<String> constants) {
    constants.forEach(needles::removeWithin);
    constants.forEach(starts::removeWithin);
    numbers = Arrays.stream(numbers).filter(it -> !constants.contains(Long.toString(it))).toArray();
  }

  boolean occurIn(CharSequence text) {
    return needles.find(text) != null;
  }

  boolean startIn(CharSequence text) {
    return starts.find(text) != null;
  }

  boolean isNear(long number) {
    long[] known = numbers;
    int at = known.length == 0 || number < 0 ? -1 : Arrays.binarySearch(known, number - NEAR);
    at = at < 0 ? -at - 1 : at;
    return number >= 0 && at < known.length && known[at] - number <= NEAR;
  }

  String mask(String text) {
    BitSet hidden = needles.find(text);
    if (hidden == null) {
      return text;
    }
    for (Matcher code = CODE.matcher(text); code.find(); ) {
      hidden.clear(code.start(), code.end());
    }
    StringBuilder masked = new StringBuilder();
    int end = 0;
    for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(end)) {
      masked.append(text, end, start).append(MASK);
      end = hidden.nextClearBit(start);
    }
    return masked.append(text, end, text.length()).toString();
  }
}
