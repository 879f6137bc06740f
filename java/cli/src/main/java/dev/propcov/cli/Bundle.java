package dev.propcov.cli;

import java.io.File;
import java.net.URISyntaxException;

/** The jar that holds this class, which is also both plugins. */
final class Bundle {
  static final String VERSION =
      String.valueOf(Bundle.class.getPackage().getImplementationVersion());
  static final String MAVEN_PLUGIN = "dev.propcov:propcov-maven-plugin:" + VERSION;

  private Bundle() {}

  static File jar() {
    try {
      return new File(Bundle.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IllegalStateException("cannot tell where propcov.jar is", e);
    }
  }
}
