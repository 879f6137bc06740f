package dev.propcov.maven;

import dev.propcov.host.Fields;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;

/** For PropCov's command line only: compiles the build, and writes down its request. */
@Mojo(
    name = "describe",
    aggregator = true,
    requiresDependencyResolution = ResolutionScope.TEST,
    threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public final class DescribeMojo extends PropcovMojo {
  private static final String PLATFORM = "org.junit.platform:junit-platform-";

  @Parameter(property = "propcov.describeTo", required = true)
  private File describeTo;

  @Override
  void carryOut(Fields request, List<MavenProject> projects, MavenServices maven)
      throws MojoExecutionException {
    try {
      Fields jars = new Fields();
      for (MavenProject project : projects) {
        Map<String, Artifact> libraries = project.getArtifactMap();
        Artifact engine = libraries.get(PLATFORM + "engine");
        if (engine != null && !libraries.containsKey(PLATFORM + "launcher")) {
          String launcher = PLATFORM + "launcher:" + engine.getVersion();
          jars.set(launcher, maven.resolve(launcher));
        }
      }
      new Fields().set("request", request).set("jars", jars).save(describeTo.toPath());
    } catch (IOException e) {
      throw new MojoExecutionException(e.getMessage(), e);
    }
  }
}
