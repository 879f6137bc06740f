package effects;

import java.io.IOException;
import net.jqwik.api.*;
import net.jqwik.api.constraints.*;

class RemoteTest {
  @Property(tries = 30)
  boolean charges(@ForAll @IntRange(min = 1, max = 100) int cents) throws IOException {
    return Remote.charge(cents);
  }

  @Property(tries = 30)
  boolean chargesLittle(@ForAll @IntRange(min = 1, max = 9) int cents) throws IOException {
    return Remote.charge(cents);
  }

  @Property(tries = 30)
  boolean notes(@ForAll @IntRange(max = 50) int load) throws Exception {
    return Remote.note(load);
  }

  @Property
  void detaches() throws Exception {
    Remote.detach();
  }
}
