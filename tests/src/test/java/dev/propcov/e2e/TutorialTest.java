package dev.propcov.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Follows {@code docs/tutorial.md}. It runs each {@code sh} block, expects the lines of a {@code
 * text} block from the last command, and makes a {@code diff} in the file that is named before it.
 */
class TutorialTest {
  private static final Pattern BLOCK =
      Pattern.compile("(?:`([^`\\s]+)`:\n\n)?```(sh|text|diff)\n(.*?)\n```", Pattern.DOTALL);

  @Test
  void everyStepGivesWhatThePageShows(@TempDir Path temporary) throws Exception {
    Project project = Project.copy("frames", temporary);
    byte[] page = Files.readAllBytes(Project.CHECKOUT.resolve("docs/tutorial.md"));
    Build last = project.start("git", "init", "--quiet").succeeds();
    for (Matcher block = BLOCK.matcher(new String(page, UTF_8)); block.find(); ) {
      String[] lines = block.group(3).replaceAll(" ?\\.{3}/?", "").split("\n", -1);
      if (block.group(2).equals("sh")) {
        for (String line : lines) {
          last = run(project, line);
        }
      } else if (block.group(2).equals("text")) {
        last.says(lines);
      } else {
        project.edit(block.group(1), lines[0].substring(1), lines[1].substring(1));
      }
    }
    assertTrue(Files.exists(project.path("propcov-baseline.json")));
  }

  private static Build run(Project project, String line) throws Exception {
    String command = line.replaceAll(" +#.*", "").replace(" propcov:", " " + Project.goal(""));
    // The search of a report ends with its last gap. Its default limit would depend on the machine.
    command += command.endsWith(":report") ? " -Dpropcov.confirm=60" : "";
    String[] words = command.split(" ", -1);
    Build build =
        words[0].equals("mvn")
            ? project.maven(Arrays.copyOfRange(words, 1, words.length))
            : project.start(words);
    return line.endsWith("# fails") ? build.fails() : build.succeeds();
  }
}
