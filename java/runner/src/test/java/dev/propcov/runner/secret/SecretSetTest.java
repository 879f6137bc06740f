package dev.propcov.runner.secret;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretSetTest {
  private final SecretSet secrets = new SecretSet();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CI_ARG      | DUMMYvalue                       | got DUMMYvalue.     | got [secret].",
        "API_TOKEN   | abcd                             | got abcd            | got [secret]",
        "CI_ARG      | DUMMY7Qx2Lm9Zp44                 | was <...x2Lm9Zp4]>  | was <...[secret]]>",
        "DB          | pg://me:hunter@db/shop           | bad hunter          | bad [secret]",
        "OPTS        | -Xmx1g -Ddb.password=opensesame  | bad opensesame      | bad [secret]",
        "''          | {\"user\": \"me\", \"pwd\": \"shh!x\"} | bad shh!x     | bad [secret]",
        "''          | password = two words             | bad two words       | bad [secret]",
        "HEADER      | Bearer DUMMY7Qx2Lm9              | bad DUMMY7Qx2Lm9    | bad [secret]",
        "KEY         | /DUMMYbase64+x                   | bad /DUMMYbase64+x  | bad [secret]",
        "USE_KEY     | true                             | was true            | was true",
        "LANG        | en_US.UTF-8                      | in en_US.UTF-8      | in en_US.UTF-8",
        "TZ          | Europe/Berlin                    | in Europe/Berlin    | in Europe/Berlin",
        "STAGE       | deploy                           | no deploy           | no deploy",
        "PWD         | /proc/self                       | in /proc/self       | in /proc/self",
        "test        | FramesTest                       | FramesTest fails    | FramesTest fails",
        "MESSAGE     | Expected more of it              | Expected 1          | Expected 1",
        "BRANCH      | StateException                   | a.StateException: x | a.StateException: x",
      })
  void masksSecretsAndNothingOrdinary(String name, String value, String text, String masked) {
    secrets.add(name, value);
    assertEquals(masked, secrets.mask(text));
  }

  @Test
  void leavesFramesAsTheyAre() {
    secrets.add("GROUP", "com.acme");
    assertEquals(
        "x: [secret]\n\tat com.acme.A.b(A.java:3)",
        secrets.mask("x: com.acme\n\tat com.acme.A.b(A.java:3)"));
  }

  @Test
  void whatTheCodeHoldsIsNoSecret() {
    secrets.add("PROFILE", "production");
    secrets.add("KEY_SIZE", "2048");
    secrets.add("PIN", "7310");
    assertTrue(secrets.occurIn("production") && secrets.isNear(2047));
    secrets.exempt(asList("production", "2048"));
    assertFalse(secrets.occurIn("production") || secrets.isNear(2047) || secrets.isNear(7000));
    assertTrue(secrets.isNear(7309) && secrets.isNear(7311));
  }

  @Test
  void noStretchOfAKeyOutlivesTheMask() {
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      String key = "k1" + Long.toString(random.nextLong() >>> 1, 36) + Long.toHexString(i);
      secrets.add("ANY", key);
      int from = random.nextInt(key.length() - 8);
      String part = key.substring(from, from + 8 + random.nextInt(key.length() - from - 7));
      assertEquals("<[secret]>", secrets.mask("<" + part + ">"));
    }
  }
}
