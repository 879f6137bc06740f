package dev.propcov.runner.explore;

import dev.propcov.runner.Examples;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class JournalTest {
  @Test
  void tellsEachNoteOnceInsideAnEvent() throws IOException {
    List<String> events = new ArrayList<>();
    Journal journal = new Journal(event -> events.add(event.toString()), 2);
    journal.note("丈");
    journal.note("丈");
    Examples.assertEvents("events-search.jsonl", events);
  }
}
