package dev.propcov.runner.explore.value;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.explore.value.Shape.Kind;
import dev.propcov.runner.observe.Sketch;
import dev.propcov.runner.secret.Secrets;
import dev.propcov.runner.text.Texts;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says how Java could build the arguments again. Its other half is {@code recipe.rs}. An object
 * that no expression is known to build is put into words.
 *
 * <p>It calls the project's constructors, which may change what they are given. So it is for
 * arguments that no try is going to use.
 */
public final class Recipes {
  private static final int MAX_DEPTH = 24;

  /** The most parts that are written out. */
  private static final int MAX_PARTS = 3_000;

  /** A set or map with more keys than this, which count up from 0, is written as a loop. */
  private static final int MAX_LISTED_KEYS = 8;

  private static final int MAX_SKETCH = 400;

  private int parts;

  private Recipes() {}

  public static JsonObject write(Shape parameters, @Nullable Object[] arguments) {
    JsonArray items = Json.array();
    for (int i = 0; i < arguments.length; i++) {
      items.add(new Recipes().of(parameters.inner.get(i), arguments[i], 0));
    }
    return recipe("tuple", parameters, items, arguments.length);
  }

  /** Chains and functions say more of themselves once the body has run them. */
  public static void addWhatRan(JsonObject recipe, @Nullable Object[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      Object argument = arguments[i];
      String text =
          argument != null && argument.getClass().getName().startsWith("net.jqwik.")
              ? words(argument)
              : FunctionLog.wordsOf(argument);
      if (text != null) {
        recipe.get("items").asArray().get(i).asObject().set("text", text);
      }
    }
  }

  private static JsonObject recipe(String kind, Shape shape, JsonArray items, int length) {
    return Json.object()
        .add("kind", kind)
        .add("class", shape.type.getName())
        .add("type", shape.source())
        .add("length", length)
        .add("items", items);
  }

  private static JsonObject atom(String kind, Shape shape, String text) {
    return recipe(kind, shape, Json.array(), 0).add("text", text);
  }

  private JsonObject of(Shape shape, @Nullable Object object, int depth) {
    if (object == null) {
      return atom("null", shape, "");
    }
    if (isSecret(object)) {
      return atom("kept", shape, "[secret]");
    }
    JsonObject recipe =
        ++parts < MAX_PARTS && depth < MAX_DEPTH ? takeApart(shape, object, depth + 1) : null;
    return recipe != null ? recipe : atom("kept", shape, words(object));
  }

  /** A generator may hand out what it has from the environment. */
  private static boolean isSecret(Object object) {
    if (object instanceof byte[]) {
      return Secrets.occurIn(new String((byte[]) object, StandardCharsets.UTF_8));
    }
    if (object instanceof char[]) {
      return Secrets.occurIn(new String((char[]) object));
    }
    boolean isText = object instanceof String || object instanceof UUID;
    return (isText || object instanceof Integer || object instanceof Long)
        && Secrets.occurIn(object.toString());
  }

  private static String words(Object object) {
    try {
      if (object.getClass().getName().endsWith("ActionChain")) {
        Object steps = object.getClass().getMethod("transformations").invoke(object);
        return Secrets.mask(steps((List<?>) steps));
      }
      boolean hasOwnText =
          object.getClass().getMethod("toString").getDeclaringClass() != Object.class;
      return hasOwnText ? Texts.value(object) : Sketch.of(object, MAX_SKETCH);
    } catch (ReflectiveOperationException | LinkageError closed) {
      return Texts.value(object);
    }
  }

  private static String steps(List<?> all) {
    List<String> runs = new ArrayList<>();
    for (int start = 0, end = 0; start < all.size(); start = end) {
      while (end < all.size() && Objects.equals(all.get(end), all.get(start))) {
        end++;
      }
      runs.add(all.get(start) + (end - start > 1 ? " (" + (end - start) + " times)" : ""));
    }
    return "chain " + runs;
  }

  private @Nullable JsonObject takeApart(Shape shape, Object object, int depth) {
    Class<?> actual =
        object instanceof Enum ? ((Enum<?>) object).getDeclaringClass() : object.getClass();
    switch (shape.kind) {
      case ANY:
        return takeApart(shape.variant(actual), object, depth);
      case NUMBER:
        return shape.holdsNumber(object)
            ? atom("number", shape, Numbers.of(object).toString())
            : null;
      case ENUM:
        return atom("enum", shape, ((Enum<?>) object).name());
      case TUPLE:
        Map.Entry<?, ?> entry = (Map.Entry<?, ?>) object;
        return recipe(
            "tuple",
            shape,
            all(shape.inner, Arrays.asList(entry.getKey(), entry.getValue()), depth),
            2);
      case OBJECT:
        return made(shape, object, depth);
      case OPAQUE:
        return parsed(shape, object, depth);
      default:
        List<?> elements = shape.elementsOf(object);
        return elements == null ? null : sequence(shape, elements, depth);
    }
  }

  private JsonArray all(List<Shape> shapes, List<?> objects, int depth) {
    JsonArray items = Json.array();
    for (int i = 0; i < shapes.size(); i++) {
      items.add(of(shapes.get(i), objects.get(i), depth));
    }
    return items;
  }

  /** The JDK's values that read their own text. */
  private @Nullable JsonObject parsed(Shape shape, Object object, int depth) {
    String owner = object.getClass().getName();
    try {
      String method = object instanceof UUID ? "fromString" : "parse";
      if (!(object instanceof UUID || owner.startsWith("java.time."))
          || !object.equals(
              object
                  .getClass()
                  .getMethod(method, object instanceof UUID ? String.class : CharSequence.class)
                  .invoke(null, object.toString()))) {
        return null;
      }
      JsonArray text = Json.array().add(of(shape.variant(String.class), object.toString(), depth));
      return recipe("call", shape, text, 1).add("text", owner + "." + method);
    } catch (ReflectiveOperationException unreadable) {
      return null;
    }
  }

  private @Nullable JsonObject made(Shape shape, Object object, int depth) {
    List<Maker> makers = shape.makers();
    for (int i = makers.size() - 1; i >= 0; i--) {
      Maker maker = makers.get(i);
      List<@Nullable Object> arguments = maker.argumentsOf(object);
      JsonArray items = arguments == null ? null : all(maker.parameters, arguments, depth);
      if (arguments != null && items != null && maker.repeats(object, arguments)) {
        boolean constructs = maker.member instanceof Constructor;
        String owner = Shape.sourceOf(maker.member.getDeclaringClass());
        String diamond = maker.result.getTypeParameters().length > 0 ? "<>" : "";
        return recipe(
                constructs ? "new" : maker.member instanceof Field ? "constant" : "call",
                shape,
                items,
                items.size())
            .add("throws", maker.declaresExceptions())
            .add("text", owner + (constructs ? diamond : "." + maker.member.getName()));
      }
    }
    return null;
  }

  /** The last item stands for all that are equal to it at the end. */
  private @Nullable JsonObject sequence(Shape shape, List<?> elements, int depth) {
    int listed = elements.size();
    List<?> written = elements;
    Object zero =
        shape.hasKeys() && listed > MAX_LISTED_KEYS ? firstOfCount(shape, elements) : null;
    if (zero != null) {
      written = Arrays.asList(zero);
      listed = 1;
    }
    while (listed > 1 && isSameAtom(written.get(listed - 1), written.get(listed - 2))) {
      listed--;
    }
    if (parts + listed >= MAX_PARTS) {
      return null;
    }
    List<JsonObject> items = new ArrayList<>();
    for (int i = 0; i < listed; i++) {
      items.add(of(shape.element(), written.get(i), depth));
    }
    while (!shape.hasKeys()
        && items.size() > 1
        && items.get(items.size() - 1).equals(items.get(items.size() - 2))) {
      items.remove(items.size() - 1);
    }
    JsonArray array = Json.array();
    items.forEach(array::add);
    Class<?> collection = Shapes.implementation(shape.type);
    return recipe(shape.kind.name().toLowerCase(Locale.ROOT), shape, array, elements.size())
        .add("text", collection == null ? "" : collection.getName());
  }

  /**
   * The element with the key 0, if the keys are 0, 1, 2 and so on, and a map's values are equal.
   */
  private static @Nullable Object firstOfCount(Shape shape, List<?> elements) {
    Object zero = null;
    for (Object element : elements) {
      boolean isEntry = shape.kind == Kind.MAP;
      Object key = isEntry ? ((Map.Entry<?, ?>) element).getKey() : element;
      long number = key instanceof Integer || key instanceof Long ? ((Number) key).longValue() : -1;
      if (number < 0
          || number >= elements.size()
          || (isEntry
              && !isSameAtom(
                  ((Map.Entry<?, ?>) element).getValue(),
                  ((Map.Entry<?, ?>) elements.get(0)).getValue()))) {
        return null;
      }
      zero = number == 0 ? element : zero;
    }
    return zero;
  }

  /** It runs no {@code equals} of the project. */
  private static boolean isSameAtom(@Nullable Object first, @Nullable Object second) {
    return (first == null
            || first instanceof String
            || first instanceof Enum
            || first.getClass().getName().startsWith("java.lang."))
        && Objects.equals(first, second);
  }
}
