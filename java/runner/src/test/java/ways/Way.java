package ways;

/** A way to have an effect on a target. */
interface Way<T> {
  void take(T target) throws Exception;
}
