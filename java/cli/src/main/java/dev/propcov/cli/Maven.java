package dev.propcov.cli;

import static java.util.Arrays.asList;

import dev.propcov.extension.Context;
import dev.propcov.extension.Layout;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Builds with Maven, and installs nothing in the local repository. */
public final class Maven extends WrappedBuild {
  /** The wrappers of older projects refuse {@code --no-transfer-progress}. */
  private static final String NO_TRANSFERS =
      "-Dorg.slf4j.simpleLogger.log.org.apache.maven.cli.transfer.Slf4jMavenTransferListener=warn";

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
    String own = context.property("extensionPath");
    String extensions = Bundle.jar() + (own.isEmpty() ? "" : File.pathSeparator + own);
    return new PluginLayout(
        (scratch, file) ->
            run(
                context,
                "--quiet",
                "-Dmaven.ext.class.path=" + extensions,
                "-Dpropcov.describeTo=" + file,
                Bundle.MAVEN_PLUGIN + ":describe"));
  }

  private static void run(Context context, String... arguments)
      throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(asList("--batch-mode", NO_TRANSFERS));
    if (!context.property("module").isEmpty()) {
      options.addAll(asList("--projects", context.property("module"), "--also-make"));
    }
    launch(context, IS_WINDOWS ? "mvn.cmd" : "mvn", options, arguments);
  }
}
