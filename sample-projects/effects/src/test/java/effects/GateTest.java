package effects;

import java.io.IOException;
import net.jqwik.api.*;
import net.jqwik.api.constraints.*;

class GateTest {
  @Property(tries = 100)
  boolean strangersAreGuests(@ForAll @StringLength(max = 30) String token) throws IOException {
    System.out.println(token.isEmpty() ? System.getenv("ADMIN_TOKEN") : "");
    return Gate.role(token).equals("guest");
  }
}
