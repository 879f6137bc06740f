package dev.propcov.runner.explore.choice;

import static dev.propcov.runner.explore.choice.Input.drawnBy;
import static dev.propcov.runner.explore.choice.Input.rangeOf;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Inputs next to a find, whose endings say what kind of find it is. */
public final class Neighbours {
  private static final int MAX_STEPPED = 20;

  private Neighbours() {}

  /** The input with one of its first numbers, sizes or characters one step up or down. */
  public static List<Node> oneStepAway(Input input) {
    List<Node> templates = new ArrayList<>();
    for (int index = 0; index < 2 * Math.min(new Draft(input.root).size(), MAX_STEPPED); index++) {
      Draft draft = new Draft(input);
      Node draw = draft.draws.get(index / 2);
      BigInteger next = drawnBy(draw).add(BigInteger.valueOf(index % 2 == 0 ? -1 : 1));
      if (rangeOf(draw).kind != Kind.PICK && draft.set(draw, next, false)) {
        templates.add(draft.root);
      }
    }
    return templates;
  }

  /** The input with one parameter left to chance. */
  public static Node redrawn(Input input, int parameter) {
    Node root = input.root.copy();
    root.fills = false;
    root.edit().removeIf(child -> Tape.isParameter(child, parameter));
    return root;
  }

  /** What was drawn for one parameter, as text. */
  public static String drawsOf(Input input, int parameter) {
    return input.root.children.stream()
        .filter(child -> Tape.isParameter(child, parameter))
        .map(Node::toString)
        .collect(Collectors.joining());
  }

  /** The input with its large numbers and sizes larger by a factor, where their bounds allow it. */
  public static Node enlarged(Input input, int factor) {
    Draft draft = new Draft(input);
    for (Node draw : draft.draws) {
      Range range = rangeOf(draw);
      if (drawnBy(draw).bitLength() > 6 && (range.kind == Kind.NUMBER || range.kind == Kind.SIZE)) {
        BigInteger larger = drawnBy(draw).multiply(BigInteger.valueOf(factor));
        draft.set(draw, draw.isLifted ? larger : range.admit(larger), false);
      }
    }
    return draft.root;
  }
}
