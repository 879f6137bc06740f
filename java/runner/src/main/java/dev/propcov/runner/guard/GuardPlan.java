package dev.propcov.runner.guard;

import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The part of a plan that is for the guard. Its other half is {@code guard.rs}. */
public final class GuardPlan {
  /** Whether all that the JVM runs is under the guard. */
  public final boolean isOn;

  /** In a run of all tests, the folders of the classes that are under the guard. */
  public final List<String> foreignTests;

  final List<String> allowedKinds;
  final List<String> permits;

  /** The build's root folder. */
  final String project;

  final List<String> projectClasses;

  /** The JVM's own, and the one that the build sets after the JVM has started. */
  final List<String> temporaryFolders = new ArrayList<>();

  public GuardPlan(
      JsonObject json, List<String> projectClasses, Map<String, String> systemProperties) {
    isOn = json.get("isOn").asBoolean();
    foreignTests = strings(json.get("foreignTests"));
    allowedKinds = strings(json.get("allowed"));
    permits = strings(json.get("permits"));
    project = json.get("project").asString();
    this.projectClasses = projectClasses;
    String own = System.getProperty("java.io.tmpdir");
    temporaryFolders.add(own);
    temporaryFolders.add(systemProperties.getOrDefault("java.io.tmpdir", own));
  }

  private static List<String> strings(JsonValue array) {
    List<String> strings = new ArrayList<>();
    for (JsonValue element : array.asArray()) {
      strings.add(element.asString());
    }
    return strings;
  }
}
