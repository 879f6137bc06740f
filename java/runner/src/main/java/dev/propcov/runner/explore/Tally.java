package dev.propcov.runner.explore;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;

/** What the tries of one move, or with one change, have cost and found. */
final class Tally {
  long tries;

  /** See {@link Cost}. */
  long cost;

  /** The tries that did something that none had done before. */
  long news;

  /** The tries that gave a find, or a better one. */
  long finds;

  void add(long cost, boolean isNew, boolean isFind) {
    tries++;
    this.cost += cost;
    news += isNew ? 1 : 0;
    finds += isFind ? 1 : 0;
  }

  JsonObject toJson() {
    return Json.object()
        .add("tries", tries)
        .add("cost", cost)
        .add("news", news)
        .add("finds", finds);
  }
}
