package dev.propcov.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;

import dev.propcov.extension.Context;
import dev.propcov.extension.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Builds with Maven, and installs nothing in the local repository. */
public final class Maven extends WrappedBuild {
  @Override
  public void clean(Context context) throws IOException, InterruptedException {
    run(context, "--quiet", "clean");
  }

  @Override
  public void build(Context context) throws IOException, InterruptedException {
    run(context, "-DskipTests", "package");
  }

  @Override
  public Layout describe(Context context) throws IOException, InterruptedException {
    return new PluginLayout(
        (scratch, file) ->
            run(
                context,
                "--quiet",
                "-Dmaven.ext.class.path=" + Bundle.jar(),
                "-Dpropcov.describeTo=" + file,
                Bundle.MAVEN_PLUGIN + ":describe"));
  }

  /** A module is built from the root, with the modules that it needs. */
  private static void run(Context context, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = launcher(context, "mvnw", "mvn", ".cmd");
    command.addAll(asList("--batch-mode", "--no-transfer-progress"));
    Path folder = context.directory().resolve(context.subProject());
    if (isModule(context.directory().resolve("pom.xml"), context.subProject())) {
      folder = context.directory();
      command.addAll(asList("--projects", context.subProject(), "--also-make"));
    }
    command.addAll(context.options());
    command.addAll(asList(arguments));
    context.run(folder, command);
  }

  /** Whether the pom lists that folder, or one above it. */
  private static boolean isModule(Path pom, String subProject) throws IOException {
    if (subProject.isEmpty() || !Files.isRegularFile(pom)) {
      return false;
    }
    String text = new String(Files.readAllBytes(pom), UTF_8).replaceAll("(?s)<!--.*?-->", "");
    String first = Pattern.quote(subProject.split("[/\\\\]", -1)[0]);
    return Pattern.compile("<module>\\s*(\\./)?" + first + "[/<\\s]").matcher(text).find();
  }
}
