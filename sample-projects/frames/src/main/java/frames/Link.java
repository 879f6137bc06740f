package frames;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sends frames over a line that may lose them. No property of the codec can reach this code. */
public final class Link {
  private final Map<Integer, byte[]> unanswered = new TreeMap<>();
  private final Map<Integer, Long> deadlines = new TreeMap<>();
  private final List<byte[]> outbox = new ArrayList<>();
  private final int window;
  private long patience = 200;
  private int next;
  private int losses;

  public Link(int window) {
    if (window < 1) {
      throw new IllegalArgumentException("the window must hold a frame");
    }
    this.window = window;
  }

  /** Returns false if the sender has to wait for an answer first. */
  public boolean send(byte[] payload, long now) {
    if (unanswered.size() >= window) {
      return false;
    }
    byte[] numbered = new byte[payload.length + 1];
    numbered[0] = (byte) next;
    System.arraycopy(payload, 0, numbered, 1, payload.length);
    byte[] frame = Frames.encode(numbered);
    unanswered.put(next, frame);
    deadlines.put(next, now + patience);
    outbox.add(frame);
    next = (next + 1) % 256;
    return true;
  }

  public void answered(int number) {
    if (unanswered.remove(number) == null) {
      return;
    }
    deadlines.remove(number);
    losses = 0;
    patience = Math.max(200, patience / 2);
  }

  /** Sends again what has had no answer in time, and then waits twice as long. */
  public void tick(long now) {
    for (Map.Entry<Integer, Long> deadline : deadlines.entrySet()) {
      if (deadline.getValue() <= now) {
        losses++;
        patience = Math.min(2 * patience, 30_000);
        deadline.setValue(now + patience);
        outbox.add(unanswered.get(deadline.getKey()));
      }
    }
    if (losses > 10) {
      close();
    }
  }

  public List<byte[]> drain() {
    List<byte[]> frames = new ArrayList<>(outbox);
    outbox.clear();
    return frames;
  }

  public void close() {
    unanswered.clear();
    deadlines.clear();
    outbox.clear();
  }
}
