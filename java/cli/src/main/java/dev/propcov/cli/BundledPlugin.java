package dev.propcov.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyList;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import javax.inject.Named;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.repository.WorkspaceReader;
import org.eclipse.aether.repository.WorkspaceRepository;
import org.jspecify.annotations.Nullable;

/**
 * Runs inside Maven, and offers it this jar as the plugin, in the way that an IDE offers its
 * projects. So the plugin is neither downloaded nor put in the local repository.
 */
@Named("ide")
public final class BundledPlugin implements WorkspaceReader {
  private final WorkspaceRepository repository = new WorkspaceRepository("propcov");

  @Override
  public WorkspaceRepository getRepository() {
    return repository;
  }

  @Override
  public @Nullable File findArtifact(Artifact it) {
    if (!Bundle.MAVEN_PLUGIN.equals(
        it.getGroupId() + ":" + it.getArtifactId() + ":" + it.getVersion())) {
      return null;
    }
    return it.getExtension().equals("pom") ? pom() : Bundle.jar();
  }

  @Override
  public List<String> findVersions(Artifact artifact) {
    return emptyList();
  }

  /** It names no parent and no dependencies. */
  private static File pom() {
    String text =
        "<project><modelVersion>4.0.0</modelVersion><groupId>dev.propcov</groupId>"
            + "<artifactId>propcov-maven-plugin</artifactId><version>"
            + Bundle.VERSION
            + "</version></project>";
    try {
      File pom = Files.createTempFile("propcov", ".pom").toFile();
      pom.deleteOnExit();
      return Files.write(pom.toPath(), text.getBytes(UTF_8)).toFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
