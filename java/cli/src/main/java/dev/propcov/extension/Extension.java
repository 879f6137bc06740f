package dev.propcov.extension;

import static java.util.Collections.emptyMap;

import java.util.Map;

/**
 * A part of the command line that a configuration chooses. An extension implements one of the five
 * interfaces that extend this one, and is found by {@link java.util.ServiceLoader} under that one.
 *
 * <p>An {@link IllegalArgumentException} from any method tells the user of a wrong setting.
 */
public interface Extension {
  /** What {@code extensionClass} may say in place of the class's qualified name. */
  default String name() {
    return getClass().getSimpleName();
  }

  /**
   * The properties that it reads, each with its default, which may be empty. The configuration
   * overrides a default, and a flag such as {@code -DPropCov.Source.NAME.PROPERTY} overrides both.
   */
  default Map<String, String> properties() {
    return emptyMap();
  }
}
