package dev.propcov.runner.explore.choice;

import static dev.propcov.runner.explore.choice.Input.drawnBy;
import static dev.propcov.runner.explore.choice.Input.rangeOf;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Derives a template from an input, by a few changes to its draws and to its structure. */
public final class Mutator {
  private static final int MAX_COPIES = 40;
  private static final BigInteger MAX_GROWTH = BigInteger.valueOf(300);
  private static final List<Change> BY_WEIGHT = new ArrayList<>();

  static {
    for (Change change : Change.values()) {
      BY_WEIGHT.addAll(Collections.nCopies(change.weight, change));
    }
  }

  private final Random random;
  private final Values values;
  private final Constants constants;

  /** Gives another input, to take parts from. */
  private final Supplier<Input> others;

  private final List<Change> changes = new ArrayList<>();
  private Draft draft = new Draft(Node.random());
  private boolean mayLift;

  public Mutator(Space space, Supplier<Input> others) {
    this.random = space.random;
    this.values = space.values;
    this.constants = space.constants;
    this.others = others;
  }

  /** {@code compared} is from a try of this input, or of one like it. */
  public Node vary(Input input, Compared compared, boolean lifts) {
    draft = new Draft(input);
    mayLift = lifts;
    changes.clear();
    int wanted = 1 << Math.min(random.nextInt(4), random.nextInt(4));
    for (int attempt = 0; attempt < 24 && wanted > 0; attempt++) {
      if (draft.draws.isEmpty()) {
        return Node.random();
      }
      Change change = values.pick(BY_WEIGHT);
      if (apply(change, compared)) {
        changes.add(change);
        if (--wanted > 0 && change.reshapes) {
          draft = new Draft(draft.root);
        }
      }
    }
    return draft.root;
  }

  /** Those that the last {@link #vary} made. */
  public List<Change> lastChanges() {
    return changes;
  }

  /** The bounds that an input's draws could be taken past. */
  public static List<Bound> liftable(Input input) {
    List<Bound> bounds = new ArrayList<>();
    Draft draft = new Draft(input.root);
    draft.loops();
    Set<Range> ranges = new LinkedHashSet<>();
    draft.draws.forEach(draw -> ranges.add(rangeOf(draw)));
    for (Range range : ranges) {
      boolean isAlphabet = range.kind == Kind.CHARACTER;
      Bound[] ends = {
        range.passedBy(range.min.subtract(BigInteger.ONE)),
        range.passedBy(isAlphabet ? BigInteger.ZERO : range.max.add(BigInteger.ONE))
      };
      for (Bound bound : ends) {
        if (bound != null && !bound.isComputed() && !bounds.contains(bound)) {
          bounds.add(bound);
        }
      }
    }
    return bounds;
  }

  /** The input with one draw just past the bound. Null for an alphabet, which has no such place. */
  public static @Nullable Node justPast(Input input, Bound bound) {
    Draft draft = new Draft(input);
    for (Node draw : draft.draws) {
      Range range = rangeOf(draw);
      if (bound.bounds.equals(range.bounds) && range.kind != Kind.CHARACTER) {
        BigInteger one = BigInteger.ONE;
        BigInteger value = bound.isUpper ? range.max.add(one) : range.min.subtract(one);
        return draft.set(draw, value, true) ? draft.root : null;
      }
    }
    return null;
  }

  /** Takes one draw, or several, past the bound. */
  public Node lift(Input input, Bound bound) {
    draft = new Draft(input);
    mayLift = true;
    List<Node> draws = drawsWith(draw -> bound.bounds.equals(rangeOf(draw).bounds));
    if (draws.isEmpty()) {
      return draft.root;
    }
    Node first = values.pick(draws);
    for (Loop loop :
        bound.isUpper && random.nextBoolean() ? draft.loops() : Collections.<Loop>emptyList()) {
      // Random elements seldom go on with what the present ones have begun.
      if (loop.count.equals(first) && !loop.turns.isEmpty()) {
        long wanted =
            values
                .past(rangeOf(first), bound)
                .min(BigInteger.valueOf(Span.MAX_CHILDREN))
                .longValue();
        while (loop.turns.size() < wanted) {
          loop.turns.add(random.nextInt(loop.turns.size() + 1), Loop.copy(values.pick(loop.turns)));
        }
        draft.store(loop, true);
        return draft.root;
      }
    }
    BigInteger value = values.past(rangeOf(first), bound);
    for (int attempt = 0; attempt < 4 && rangeOf(first).holds(value); attempt++) {
      value = values.past(rangeOf(first), bound);
    }
    for (int more = random.nextInt(3) == 0 ? random.nextInt(draws.size()) : 0; more > 0; more--) {
      Node draw = values.pick(draws);
      BigInteger own = random.nextBoolean() ? value : values.past(rangeOf(draw), bound);
      if (!isSurrogate(draw, own) && !isLeap(draw, own)) {
        draft.set(draw, own, true);
      }
    }
    if (isSurrogate(first, value)) {
      set(first, value);
    } else {
      draft.set(first, value, true);
    }
    return draft.root;
  }

  /** Tells whether it found anything to change. */
  private boolean apply(Change change, Compared compared) {
    Node draw = values.pick(draft.draws);
    switch (change) {
      case FOLLOW_NUMBERS:
        return !compared.numbers.isEmpty() && followNumbers(values.pick(compared.numbers));
      case FOLLOW_TEXTS:
        return !compared.texts.isEmpty() && followTexts(values.pick(compared.texts));
      case WRITE_CONSTANT:
        return !constants.strings.isEmpty() && write(values.pick(constants.strings), "");
      case RELATE:
        return relate(draw);
      case MOVE_TOGETHER:
        return moveTogether(draw);
      case REARRANGE:
        return !draft.loops().isEmpty() && rearrange(values.pick(draft.loops()));
      case SPLICE:
        return splice(random.nextBoolean() ? draft : new Draft(others.get().root));
      case FORGET:
        return forget(values.pick(draft.spans));
      default:
        return set(draw, values.vary(rangeOf(draw), drawnBy(draw)));
    }
  }

  /** Where a draw has the value of one operand, gives it the other's. Else moves one by as much. */
  private boolean followNumbers(BigDecimal[] pair) {
    int side = random.nextInt(2);
    List<Node> same = drawsFor(pair[side]);
    if (same.isEmpty()) {
      side = 1 - side;
      same = drawsFor(pair[side]);
    }
    if (!same.isEmpty() && random.nextInt(8) > 0) {
      Node draw = values.pick(same);
      BigInteger other = rangeOf(draw).unscaled(pair[1 - side]);
      return set(draw, rangeOf(draw).kind == Kind.CHARACTER ? other : other.add(values.nudge()));
    }
    Node draw = values.pick(draft.draws);
    Range range = rangeOf(draw);
    BigInteger other = range.unscaled(pair[1 - side]);
    BigInteger value =
        random.nextBoolean()
            ? other
            : drawnBy(draw).add(other).subtract(range.unscaled(pair[side]));
    return set(draw, value);
  }

  private List<Node> drawsFor(BigDecimal number) {
    return drawsWith(
        draw -> rangeOf(draw).kind != Kind.PICK && rangeOf(draw).isNumber(drawnBy(draw), number));
  }

  private boolean followTexts(String[] pair) {
    int side = random.nextInt(4) == 0 ? 0 : 1;
    return write(pair[side], pair[1 - side]);
  }

  /** Puts a text into a string: in the place of {@code old} if that is there, or else anywhere. */
  private boolean write(String text, String old) {
    List<Loop> texts = new ArrayList<>(draft.loops());
    texts.removeIf(loop -> !loop.isText());
    if (texts.isEmpty() || text.isEmpty()) {
      return false;
    }
    Collections.shuffle(texts, random);
    Loop loop = texts.get(0);
    int length = loop.turns.size();
    int[] places = {0, 0, length, random.nextInt(length + 1)};
    int from = places[random.nextInt(places.length)];
    int to =
        random.nextBoolean()
            ? from
            : random.nextBoolean() ? length : Math.min(length, from + text.length());
    for (Loop each :
        old.isEmpty() || random.nextInt(4) == 0 ? Collections.<Loop>emptyList() : texts) {
      int at = spelled(each).indexOf(old);
      if (at >= 0) {
        loop = each;
        from = at;
        to = at + old.length();
        break;
      }
    }
    List<Node> model = loop.turns.get(0);
    List<List<Node>> written = loop.turns.subList(from, to);
    written.clear();
    for (int i = 0; i < text.length(); i++) {
      List<Node> turn = Loop.copy(model);
      draft.set(
          Objects.requireNonNull(Loop.character(turn)),
          BigInteger.valueOf(text.charAt(i)),
          mayLift);
      written.add(turn);
    }
    draft.store(loop, mayLift);
    return true;
  }

  private static String spelled(Loop text) {
    StringBuilder spelled = new StringBuilder();
    for (List<Node> turn : text.turns) {
      spelled.append((char) drawnBy(Objects.requireNonNull(Loop.character(turn))).intValue());
    }
    return spelled.toString();
  }

  private boolean relate(Node draw) {
    Range range = rangeOf(draw);
    Node other = values.pick(drawsWith(it -> rangeOf(it).kind == range.kind));
    BigInteger value = range.unscaled(rangeOf(other).scaled(drawnBy(other)));
    switch (range.kind == Kind.NUMBER && !Values.isCount(range) ? random.nextInt(6) : 0) {
      case 1:
        return set(draw, value.negate());
      case 2:
        return set(draw, value.add(values.signed(values.typeWidth())));
      case 3:
        return set(draw, values.signed(values.typeWidth()).subtract(value).add(values.nudge()));
      case 4:
        return set(draw, value.add(values.nudge()));
      default:
        return set(draw, value);
    }
  }

  private boolean moveTogether(Node draw) {
    Range range = rangeOf(draw);
    BigInteger old = drawnBy(draw);
    BigInteger step = values.vary(range, old).subtract(old);
    List<Node> alike = drawsWith(it -> rangeOf(it).kind == range.kind);
    List<Node> moved = new ArrayList<>(alike);
    moved.removeIf(it -> !old.equals(it.value));
    if (moved.size() == 1) {
      moved.add(values.pick(alike));
    }
    boolean isChanged = false;
    for (Node each : moved) {
      BigInteger value = drawnBy(each).add(step);
      isChanged |=
          !isSurrogate(each, value) && !isLeap(each, value) && draft.set(each, value, mayLift);
    }
    return isChanged;
  }

  private boolean rearrange(Loop loop) {
    List<List<Node>> turns = loop.turns;
    if (turns.isEmpty()) {
      return set(loop.count, drawnBy(loop.count).add(BigInteger.valueOf(1 + random.nextInt(3))));
    }
    int from = random.nextInt(turns.size());
    int to = from + 1 + random.nextInt(1 + random.nextInt(Math.min(turns.size() - from, 8)));
    List<List<Node>> some = new ArrayList<>(turns.subList(from, to));
    int choice = random.nextInt(6);
    if (choice < 2) {
      turns.subList(from, to).clear();
    }
    int at = choice == 2 ? from : random.nextInt(turns.size() + 1);
    int copies =
        choice == 0 ? 0 : choice == 2 ? 1 + random.nextInt(1 + random.nextInt(MAX_COPIES)) : 1;
    for (int i = 0; i < copies * some.size(); i++) {
      List<Node> turn = Loop.copy(some.get(i % some.size()));
      if (choice >= 4) {
        turn.forEach(this::renew);
      }
      turns.add(at++, turn);
    }
    // At its bound, the count stays, and the last turns fall off.
    draft.store(loop, mayLift);
    return true;
  }

  private void renew(Node node) {
    node.children = Collections.emptyList();
    node.fills = false;
    node.isLifted = false;
    if (node.range != null) {
      node.value = values.fresh(node.range, 2);
    }
  }

  /** Gives a span the content of one with the same site. Any two parameters count as such. */
  private boolean splice(Draft donor) {
    Node span = values.pick(draft.spans);
    boolean isParameter = draft.root.children.contains(span);
    List<Node> alike = new ArrayList<>(isParameter ? donor.root.children : donor.spans);
    alike.removeIf(
        it -> it.equals(span) || it.children.isEmpty() || (!isParameter && it.site != span.site));
    if (alike.isEmpty()) {
      return false;
    }
    Node copy = values.pick(alike).copy();
    span.children = copy.children;
    span.fills = copy.fills;
    if (!mayLift) {
      new Draft(span).draws.forEach(draw -> draw.isLifted = false);
    }
    return true;
  }

  /** Leaves a span to chance: all of it, its end, or one child. */
  private boolean forget(Node span) {
    int size = span.children.size();
    if (size == 0) {
      return false;
    }
    int from = random.nextBoolean() ? 0 : random.nextInt(size);
    span.edit().subList(from, random.nextBoolean() ? size : from + 1).clear();
    span.fills = false;
    return true;
  }

  /** Half of a surrogate pair gets its other half, in the character that follows. */
  private boolean set(Node draw, BigInteger value) {
    if (!isSurrogate(draw, value)) {
      return !isLeap(draw, value) && draft.set(draw, value, mayLift);
    }
    boolean isHigh = Character.isHighSurrogate((char) value.intValue());
    BigInteger high = isHigh ? value : BigInteger.valueOf(Character.MIN_HIGH_SURROGATE);
    BigInteger low =
        isHigh ? BigInteger.valueOf(Character.MIN_LOW_SURROGATE + random.nextInt(1024)) : value;
    int at = draft.draws.indexOf(draw);
    Node next = at + 1 < draft.draws.size() ? draft.draws.get(at + 1) : null;
    Node before = at > 0 ? draft.draws.get(at - 1) : null;
    return isSameSite(draw, next)
        ? draft.set(draw, high, mayLift) && draft.set(Objects.requireNonNull(next), low, mayLift)
        : isSameSite(draw, before)
            && draft.set(Objects.requireNonNull(before), high, mayLift)
            && draft.set(draw, low, mayLift);
  }

  /** A size may equal a compared value by chance, which is no reason for a huge input. */
  private static boolean isLeap(Node draw, BigInteger value) {
    return Values.isCount(rangeOf(draw)) && value.compareTo(drawnBy(draw).add(MAX_GROWTH)) > 0;
  }

  private static boolean isSameSite(Node draw, @Nullable Node other) {
    return other != null && other.site == draw.site;
  }

  private static boolean isSurrogate(Node draw, BigInteger value) {
    return rangeOf(draw).kind == Kind.CHARACTER
        && value.bitLength() == Character.SIZE
        && value.signum() > 0
        && Character.isSurrogate((char) value.intValue());
  }

  private List<Node> drawsWith(Predicate<Node> test) {
    List<Node> draws = new ArrayList<>();
    for (int i = 0; i < draft.draws.size(); i++) {
      if (test.test(draft.draws.get(i))) {
        draws.add(draft.draws.get(i));
      }
    }
    return draws;
  }
}
