import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The type of a value that is to be made. An array's element is its one argument.
 *
 * @param variable the type variable of the probed method that it stands for, or "-"
 */
record Wanted(Class<?> raw, List<Wanted> arguments, String variable) {
  static final Wanted ANY = of(Object.class);

  static Wanted of(Type type) {
    return of(type, Map.of());
  }

  static Wanted of(Type type, Map<Type, Wanted> bindings) {
    if (type instanceof ParameterizedType generic) {
      List<Wanted> arguments =
          Arrays.stream(generic.getActualTypeArguments()).map(it -> of(it, bindings)).toList();
      return new Wanted((Class<?>) generic.getRawType(), arguments, "-");
    } else if (type instanceof GenericArrayType array) {
      return of(array.getGenericComponentType(), bindings).array();
    } else if (type instanceof WildcardType wildcard) {
      Type[] lower = wildcard.getLowerBounds();
      return of(lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0], bindings);
    } else if (type instanceof TypeVariable<?> variable) {
      if (bindings.containsKey(variable)) {
        return bindings.get(variable);
      }
      Map<Type, Wanted> inside = new HashMap<>(bindings);
      inside.put(variable, new Wanted(Object.class, List.of(), variable.getName()));
      Wanted bound = of(variable.getBounds()[0], inside);
      return new Wanted(bound.raw, bound.arguments, variable.getName());
    }
    Class<?> raw = (Class<?>) type;
    return raw.isArray() ? of(raw.getComponentType()).array() : new Wanted(raw, List.of(), "-");
  }

  /** A class with its own type variables as its arguments. */
  static Wanted own(Class<?> raw) {
    return new Wanted(raw, Arrays.stream(raw.getTypeParameters()).map(Wanted::of).toList(), "-");
  }

  private Wanted array() {
    return new Wanted(raw.arrayType(), List.of(this), "-");
  }

  Wanted argument(int position) {
    return position < arguments.size() ? arguments.get(position) : ANY;
  }

  /** What the type variables of its class and of all its supertypes stand for. */
  Map<Type, Wanted> bindings() {
    Map<Type, Wanted> bindings = new HashMap<>();
    TypeVariable<?>[] variables = raw.getTypeParameters();
    for (int at = 0; at < variables.length; at++) {
      bindings.put(variables[at], argument(at));
    }
    for (Type supertype : raw.getGenericInterfaces()) {
      bindings.putAll(of(supertype, bindings).bindings());
    }
    return bindings;
  }
}
