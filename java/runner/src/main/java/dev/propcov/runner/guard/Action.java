package dev.propcov.runner.guard;

import java.util.Locale;

/** What code can do to the world outside its JVM. Its other half is {@code effect.rs}. */
enum Action {
  CREATE("files"),
  WRITE("files"),
  ALTER("files"),
  MOVE("files"),
  LINK("files"),
  DELETE("files"),
  CONNECT("connections"),
  LOOK_UP("connections"),
  START("processes"),
  END("processes"),
  LOAD("native");

  /** The word by which a plan allows all such actions. */
  final String kind;

  Action(String kind) {
    this.kind = kind;
  }

  String wireName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
