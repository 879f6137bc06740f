import java.io.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.*;
import org.mockito.Mockito;

/** The ways to make receivers and arguments. None opens a connection, or a file of the user's. */
@SuppressWarnings({"unchecked", "rawtypes"})
final class Seeds {
  interface Maker {
    Object make(Values values, Wanted type) throws Exception;
  }

  /** What it makes is of the type, and may be of a class that nobody can name. */
  record Seed(Class<?> type, Maker maker) {}

  /** For reflection to work on. */
  public static class Sample {
    public Object kind = "kind";

    public Object kind() {
      return kind;
    }
  }

  static final Class<?> UNIT = TimeUnit.class;
  static final Supplier<Object> MOCK = Mockito.mock(Supplier.class);

  private static final List<Seed> ALL = new ArrayList<>();
  private static final Map<Class<?>, List<Seed>> BY_TYPE = new ConcurrentHashMap<>();

  /**
   * These call what they hold in ways that their supertypes' rules leave out. The analysis follows
   * that from where such an object is made.
   */
  private static final List<Class<?>> ORDERED =
      List.of(SortedSet.class, SortedMap.class, PriorityQueue.class, PriorityBlockingQueue.class);

  private static final java.util.regex.Pattern PLAIN =
      java.util.regex.Pattern.compile(
          "java.(lang|math).(Integer|Long|Short|Byte|Character|Boolean|Double|Float|Class|Enum|BigInteger|BigDecimal)");

  private Seeds() {}

  static void prepare() throws ReflectiveOperationException {
    collections();
    maps();
    threads();
    streams();
    others();
    libraries();
  }

  static void startStubbing() {
    org.mockito.internal.progress.ThreadSafeMockingProgress.mockingProgress().reset();
    Mockito.reset(MOCK);
    MOCK.get();
  }

  static boolean isImplementedByProjects(Class<?> type) {
    boolean isCallback =
        type.isAnnotationPresent(FunctionalInterface.class) || type == CharSequence.class;
    return isCallback || type == Executor.class || of(type).isEmpty();
  }

  static List<Seed> of(Class<?> type) {
    return BY_TYPE.computeIfAbsent(type, Seeds::find);
  }

  private static List<Seed> find(Class<?> type) {
    Stream<Seed> fitting = ALL.stream().filter(seed -> type.isAssignableFrom(seed.type));
    List<Seed> seeds = fitting.filter(seed -> isOrdered(type) || !isOrdered(seed.type)).toList();
    boolean isHarmless =
        Throwable.class.isAssignableFrom(type)
            || type.getName()
                .matches("java.util.concurrent.(atomic|locks).*|(net.jqwik|kotlin|org.hamcrest).*");
    if (!isHarmless || Modifier.isAbstract(type.getModifiers())) {
      return seeds;
    }
    Stream<Seed> constructed =
        Arrays.stream(type.getConstructors())
            .sorted(Comparator.comparing(Object::toString))
            .map(constructor -> new Seed(type, (values, wanted) -> values.call(constructor)));
    return Stream.concat(seeds.stream(), constructed).toList();
  }

  private static boolean isOrdered(Class<?> type) {
    return ORDERED.stream().anyMatch(it -> it.isAssignableFrom(type));
  }

  /**
   * An interface's method gets each implementation. A class's gets instances that run its own code.
   */
  static List<Seed> receivers(Class<?> owner, Method method) {
    List<Seed> all = of(owner);
    if (owner.isEnum() || PLAIN.matcher(owner.getName()).matches()) {
      return List.of(new Seed(owner, (values, type) -> values.plain(Wanted.of(owner))));
    } else if (owner.isInterface()) {
      boolean isFunction = owner.isAnnotationPresent(FunctionalInterface.class);
      return isFunction ? List.of(new Seed(owner, Values::implementation)) : all;
    }
    List<Seed> exact = all.stream().filter(seed -> seed.type == owner).toList();
    List<Seed> inheriting = all.stream().filter(seed -> inherits(seed.type, method)).toList();
    return !exact.isEmpty() ? exact : !inheriting.isEmpty() ? inheriting : all;
  }

  private static boolean inherits(Class<?> type, Method method) {
    try {
      return type.getMethod(method.getName(), method.getParameterTypes()).equals(method);
    } catch (NoSuchMethodException hidden) {
      return true;
    }
  }

  private static void add(Class<?> type, Maker maker) {
    ALL.add(new Seed(type, maker));
  }

  private static void plain(Class<?> type, Callable<?> maker) {
    add(type, (values, wanted) -> maker.call());
  }

  private static void holding(Class<?> type, Function<List<Object>, ?> maker) {
    add(type, (values, wanted) -> maker.apply(values.some(wanted.argument(0))));
  }

  private static void around(Class<?> type, Function<Object, ?> maker) {
    add(type, (values, wanted) -> maker.apply(values.make(wanted.argument(0))));
  }

  private static void text(Class<?> type, Function<String, ?> maker) {
    add(type, (values, wanted) -> maker.apply((String) values.make(Wanted.of(String.class))));
  }

  private static <C extends Collection<Object>> C filled(C empty, List<Object> elements) {
    empty.addAll(elements);
    return empty;
  }

  private static Map<Object, Object> keyed(Map<Object, Object> empty, List<Object> elements) {
    elements.forEach(element -> empty.put(element, "kind"));
    return empty;
  }

  private static void collections() {
    List<Supplier<Collection<Object>>> kinds =
        List.of(
            ArrayList::new,
            LinkedList::new,
            HashSet::new,
            LinkedHashSet::new,
            TreeSet::new,
            Vector::new,
            Stack::new,
            ArrayDeque::new,
            PriorityQueue::new,
            CopyOnWriteArrayList::new,
            CopyOnWriteArraySet::new,
            ConcurrentSkipListSet::new,
            ConcurrentLinkedQueue::new,
            ConcurrentLinkedDeque::new,
            LinkedBlockingQueue::new,
            LinkedBlockingDeque::new,
            LinkedTransferQueue::new,
            PriorityBlockingQueue::new,
            () -> new ArrayBlockingQueue<>(4),
            ConcurrentHashMap::newKeySet);
    kinds.forEach(kind -> holding(kind.get().getClass(), all -> filled(kind.get(), all)));
    holding(List.class, List::copyOf);
    holding(List.class, all -> Arrays.asList(all.toArray()));
    holding(List.class, Collections::unmodifiableList);
    holding(List.class, all -> all.subList(0, all.size()));
    holding(Set.class, Set::copyOf);
    holding(Set.class, all -> keyed(new HashMap<>(), all).keySet());
    holding(
        AbstractList.class,
        all ->
            new AbstractList<Object>() {
              @Override
              public Object get(int at) {
                return all.get(at);
              }

              @Override
              public int size() {
                return all.size();
              }

              @Override
              public Object set(int at, Object element) {
                return all.set(at, element);
              }

              @Override
              public void add(int at, Object element) {
                all.add(at, element);
              }

              @Override
              public Object remove(int at) {
                return all.remove(at);
              }
            });
    holding(
        AbstractCollection.class,
        all ->
            new AbstractCollection<Object>() {
              @Override
              public Iterator<Object> iterator() {
                return all.iterator();
              }

              @Override
              public int size() {
                return all.size();
              }

              @Override
              public boolean add(Object element) {
                return all.add(element);
              }
            });
    holding(Iterator.class, List::iterator);
    holding(ListIterator.class, all -> all.listIterator());
    holding(
        ListIterator.class,
        all -> {
          ListIterator<Object> started = all.listIterator();
          started.next();
          return started;
        });
    holding(Enumeration.class, Collections::enumeration);
    holding(Spliterator.class, List::spliterator);
    plain(Spliterator.OfInt.class, () -> Arrays.spliterator(new int[] {1}));
    plain(PrimitiveIterator.OfInt.class, () -> IntStream.of(1).iterator());
    plain(PrimitiveIterator.OfLong.class, () -> LongStream.of(1).iterator());
    plain(PrimitiveIterator.OfDouble.class, () -> DoubleStream.of(1).iterator());
    plain(EnumSet.class, () -> EnumSet.of(TimeUnit.SECONDS));
    holding(
        Optional.class, all -> all.isEmpty() ? Optional.empty() : Optional.ofNullable(all.get(0)));
    holding(OptionalInt.class, all -> all.isEmpty() ? OptionalInt.empty() : OptionalInt.of(1));
    holding(OptionalLong.class, all -> all.isEmpty() ? OptionalLong.empty() : OptionalLong.of(1));
    holding(
        OptionalDouble.class, all -> all.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(1));
  }

  private static void pairs(
      Class<?> type, Supplier<Map<Object, Object>> kind, Function<Map<Object, Object>, ?> then) {
    add(
        type,
        (values, wanted) -> {
          Map<Object, Object> map = kind.get();
          values
              .some(wanted.argument(0))
              .forEach(key -> map.put(key, values.make(wanted.argument(1))));
          return then.apply(map);
        });
  }

  private static void pair(Class<?> type, BiFunction<Object, Object, ?> maker) {
    add(
        type,
        (values, wanted) ->
            maker.apply(values.make(wanted.argument(0)), values.make(wanted.argument(1))));
  }

  private static void maps() {
    List<Supplier<Map<Object, Object>>> kinds =
        List.of(
            HashMap::new,
            LinkedHashMap::new,
            TreeMap::new,
            Hashtable::new,
            IdentityHashMap::new,
            WeakHashMap::new,
            ConcurrentHashMap::new,
            ConcurrentSkipListMap::new);
    kinds.forEach(kind -> pairs(kind.get().getClass(), kind, map -> map));
    pairs(Map.class, HashMap::new, Map::copyOf);
    pairs(Map.class, HashMap::new, Collections::unmodifiableMap);
    pairs(
        AbstractMap.class,
        HashMap::new,
        map ->
            new AbstractMap<Object, Object>() {
              @Override
              public Set<Entry<Object, Object>> entrySet() {
                return map.entrySet();
              }
            });
    pair(
        EnumMap.class,
        (key, value) -> new EnumMap<>(Collections.singletonMap(TimeUnit.SECONDS, value)));
    pair(Map.Entry.class, Map::entry);
    pair(AbstractMap.SimpleEntry.class, AbstractMap.SimpleEntry::new);
    pair(AbstractMap.SimpleImmutableEntry.class, AbstractMap.SimpleImmutableEntry::new);
  }

  private static void threads() {
    plain(Thread.class, Thread::new);
    plain(ThreadPoolExecutor.class, Executors::newCachedThreadPool);
    plain(ScheduledThreadPoolExecutor.class, () -> new ScheduledThreadPoolExecutor(0));
    plain(ForkJoinPool.class, () -> new ForkJoinPool(1));
    plain(Timer.class, Timer::new);
    plain(
        TimerTask.class,
        () ->
            new TimerTask() {
              @Override
              public void run() {}
            });
    around(CompletableFuture.class, CompletableFuture::completedFuture);
    around(CompletableFuture.class, CompletableFuture::completedFuture);
    plain(
        CompletableFuture.class, () -> CompletableFuture.failedFuture(new IllegalStateException()));
    around(
        FutureTask.class,
        value -> {
          FutureTask<Object> task = new FutureTask<>(() -> value);
          task.run();
          return task;
        });
    plain(
        ReentrantLock.class,
        () -> {
          Lock held = new ReentrantLock();
          held.lock();
          return held;
        });
    plain(ReentrantReadWriteLock.class, ReentrantReadWriteLock::new);
    plain(ReentrantReadWriteLock.ReadLock.class, () -> new ReentrantReadWriteLock().readLock());
    plain(ReentrantReadWriteLock.WriteLock.class, () -> new ReentrantReadWriteLock().writeLock());
    around(AtomicReference.class, AtomicReference::new);
    holding(AtomicReferenceArray.class, all -> new AtomicReferenceArray<>(all.toArray()));
    plain(ThreadLocal.class, ThreadLocal::new);
    around(java.lang.ref.WeakReference.class, java.lang.ref.WeakReference::new);
    around(java.lang.ref.SoftReference.class, java.lang.ref.SoftReference::new);
  }

  private static void streams() {
    holding(Stream.class, List::stream);
    holding(IntStream.class, all -> IntStream.range(0, all.size()));
    holding(LongStream.class, all -> LongStream.range(0, all.size()));
    holding(DoubleStream.class, all -> IntStream.range(0, all.size()).asDoubleStream());
    plain(Stream.Builder.class, Stream::builder);
    plain(IntStream.Builder.class, IntStream::builder);
    plain(LongStream.Builder.class, LongStream::builder);
    plain(DoubleStream.Builder.class, DoubleStream::builder);
    plain(Collector.class, Collectors::toList);
  }

  private static void others() {
    plain(Object.class, Object::new);
    plain(Object.class, () -> new int[1]);
    text(StringTokenizer.class, StringTokenizer::new);
    plain(Integer.class, () -> 1);
    text(String.class, text -> text);
    text(StringBuilder.class, StringBuilder::new);
    text(StringBuffer.class, StringBuffer::new);
    text(StringJoiner.class, StringJoiner::new);
    text(StringReader.class, StringReader::new);
    text(ByteArrayInputStream.class, text -> new ByteArrayInputStream(text.getBytes()));
    text(
        DataInputStream.class,
        text -> new DataInputStream(new ByteArrayInputStream(text.getBytes())));
    text(BufferedReader.class, text -> new BufferedReader(new StringReader(text)));
    text(ByteBuffer.class, text -> ByteBuffer.wrap(text.repeat(4).getBytes()));
    text(java.nio.CharBuffer.class, text -> java.nio.CharBuffer.wrap(text.toCharArray()));
    text(BitSet.class, text -> BitSet.valueOf(text.getBytes()));
    text(java.util.regex.Pattern.class, java.util.regex.Pattern::compile);
    text(
        java.util.regex.Matcher.class,
        text -> {
          java.util.regex.Matcher matcher =
              java.util.regex.Pattern.compile("(?<kind>.)").matcher(text);
          matcher.find();
          return matcher;
        });
    plain(StringWriter.class, StringWriter::new);
    plain(ByteArrayOutputStream.class, ByteArrayOutputStream::new);
    plain(PrintStream.class, () -> new PrintStream(new ByteArrayOutputStream()));
    plain(PrintWriter.class, () -> new PrintWriter(new StringWriter()));
    plain(Formatter.class, Formatter::new);
    plain(Locale.class, () -> Locale.ROOT);
    plain(Charset.class, () -> Charset.forName("UTF-8"));
    plain(Base64.Encoder.class, Base64::getEncoder);
    plain(Base64.Decoder.class, Base64::getDecoder);
    plain(java.math.MathContext.class, () -> java.math.MathContext.DECIMAL32);
    plain(java.time.Duration.class, () -> java.time.Duration.ofSeconds(30));
    plain(Random.class, () -> new Random(1));
    plain(SplittableRandom.class, () -> new SplittableRandom(1));
    plain(ClassLoader.class, Seeds.class::getClassLoader);
    plain(Method.class, () -> Sample.class.getMethod("kind"));
    plain(Field.class, () -> Sample.class.getField("kind"));
    plain(Constructor.class, Sample.class::getConstructor);
    plain(MethodHandle.class, () -> MethodHandles.identity(Object.class));
    plain(ServiceLoader.class, () -> ServiceLoader.load(Sample.class));
    plain(java.util.logging.Level.class, () -> java.util.logging.Level.SEVERE);
    plain(java.util.logging.Logger.class, java.util.logging.Logger::getAnonymousLogger);
    plain(System.Logger.class, () -> System.getLogger("kind"));
  }

  private static void libraries() throws ReflectiveOperationException {
    factories(
        "org.assertj.core.api.Assertions",
        "assertThat(ThrownBy|ExceptionOfType|Code)?|within|offset|atIndex|withinPercentage");
    factories("com.google.common.truth.Truth", "assertThat|assertWithMessage");
    factories("net.jqwik.api.Tuple", "of");
    add(org.hamcrest.Matcher.class, (values, type) -> org.hamcrest.Matchers.anything());
    add(
        org.hamcrest.BaseMatcher.class,
        (values, type) -> {
          Spy.Origin origin = values.origin();
          boolean matches = values.size() > 0;
          return new org.hamcrest.BaseMatcher<Object>() {
            @Override
            public boolean matches(Object actual) {
              origin.called("matches", "-");
              return matches;
            }

            @Override
            public void describeTo(org.hamcrest.Description description) {
              origin.called("describeTo", "-");
            }
          };
        });
    plain(org.hamcrest.StringDescription.class, org.hamcrest.StringDescription::new);
    plain(
        com.pholser.junit.quickcheck.random.SourceOfRandomness.class,
        () -> new com.pholser.junit.quickcheck.random.SourceOfRandomness(new Random(1)));
    plain(org.mockito.stubbing.OngoingStubbing.class, () -> Mockito.when(MOCK.get()));
    plain(
        org.mockito.BDDMockito.BDDMyOngoingStubbing.class,
        () -> org.mockito.BDDMockito.given(MOCK.get()));
    plain(org.mockito.stubbing.Stubber.class, Mockito::doNothing);
    plain(org.slf4j.Logger.class, () -> org.slf4j.LoggerFactory.getLogger("kind"));
    plain(
        org.apache.logging.log4j.Logger.class,
        () -> org.apache.logging.log4j.LogManager.getLogger("kind"));
    plain(
        org.apache.commons.logging.Log.class,
        () -> new org.apache.commons.logging.impl.SimpleLog("kind"));
    com.fasterxml.jackson.databind.ObjectMapper mapper =
        new com.fasterxml.jackson.databind.ObjectMapper();
    plain(mapper.getClass(), () -> mapper);
    plain(mapper.writer().getClass(), mapper::writer);
    plain(mapper.reader().getClass(), () -> mapper.readerFor(Object.class));
    plain(
        com.fasterxml.jackson.core.type.TypeReference.class,
        () -> new com.fasterxml.jackson.core.type.TypeReference<Object>() {});
  }

  private static void factories(String owner, String names) throws ClassNotFoundException {
    Method[] methods = Class.forName(owner).getDeclaredMethods();
    Arrays.sort(methods, Comparator.comparing(Object::toString));
    for (Method method : methods) {
      if (Modifier.isPublic(method.getModifiers())
          && method.getName().matches(names)
          && !(method.getGenericReturnType() instanceof TypeVariable)) {
        // What holds any object inherits the most checks, and shows the most.
        boolean holdsAny = Arrays.asList(method.getParameterTypes()).equals(List.of(Object.class));
        for (int left = holdsAny ? 40 : 1; left > 0; left--) {
          add(method.getReturnType(), (values, type) -> values.call(method));
        }
      }
    }
  }
}
