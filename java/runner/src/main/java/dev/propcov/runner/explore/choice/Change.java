package dev.propcov.runner.explore.choice;

/** One way in which the {@link Mutator} varies an input. */
public enum Change {
  /** Gives a draw the number that its own was compared with. */
  FOLLOW_NUMBERS(3, false),
  /** The same for a text. */
  FOLLOW_TEXTS(1, true),
  /** Puts a string of the code into a text. */
  WRITE_CONSTANT(1, true),
  /** Makes a draw equal to another, or so that the two meet when cut, added or negated. */
  RELATE(1, false),
  /** Changes all draws that are equal, or two by the same amount. */
  MOVE_TOGETHER(1, false),
  /** Drops, repeats, moves or adds some turns of a loop. */
  REARRANGE(3, true),
  /** Gives a span the content of another. */
  SPLICE(1, true),
  /** Leaves a span to chance. */
  FORGET(1, true),
  /** Gives one draw another value. */
  REDRAW(4, false);

  /** How often it is picked, against the others. */
  final int weight;

  /** Whether it adds or removes nodes. */
  final boolean reshapes;

  Change(int weight, boolean reshapes) {
    this.weight = weight;
    this.reshapes = reshapes;
  }
}
