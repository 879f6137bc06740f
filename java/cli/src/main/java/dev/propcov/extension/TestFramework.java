package dev.propcov.extension;

import java.util.List;

/** Tells properties from other methods. JUnit 4, Jupiter or jqwik must be able to run them. */
public interface TestFramework extends Extension {
  /**
   * Annotations that make a method a property, as {@code @com.acme.Law}, and calls that take one as
   * a function, as {@code com.acme.Laws#check}.
   */
  List<String> marks(Context context);
}
