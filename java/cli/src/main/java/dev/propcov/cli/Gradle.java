package dev.propcov.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Arrays.asList;

import dev.propcov.extension.Context;
import dev.propcov.extension.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Builds with Gradle. An init script applies the plugin straight from this jar. */
public final class Gradle extends WrappedBuild {
  @Override
  public void clean(Context context) throws IOException, InterruptedException {
    run(context, "--quiet", "clean");
  }

  @Override
  public void build(Context context) throws IOException, InterruptedException {
    run(context, "assemble", "testClasses");
  }

  @Override
  public Layout describe(Context context) throws IOException, InterruptedException {
    return new PluginLayout(
        (scratch, file) -> {
          Path script = scratch.resolve("propcov.init.gradle");
          Files.write(script, initScript(file), US_ASCII);
          // The script is new each time, so its configuration is not worth storing.
          String init = "--init-script=" + script;
          run(context, "--quiet", "--no-configuration-cache", init, "propcovDescribeBuild");
        });
  }

  @Override
  public String outputFolder() {
    return "build";
  }

  private static List<String> initScript(Path file) {
    return asList(
        "initscript { dependencies { classpath files(" + literal(Bundle.jar().toPath()) + ") } }",
        "dev.propcov.gradle.DescribeBuildTask.register(gradle, " + literal(file) + ")");
  }

  private static String literal(Path path) {
    return "new File(new URI('" + path.toUri().toASCIIString().replace("'", "%27") + "'))";
  }

  private static void run(Context context, String... arguments)
      throws IOException, InterruptedException {
    launch(context, IS_WINDOWS ? "gradle.bat" : "gradle", asList("--console=plain"), arguments);
  }
}
