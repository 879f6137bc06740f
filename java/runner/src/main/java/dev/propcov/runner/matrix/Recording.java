package dev.propcov.runner.matrix;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import dev.propcov.runner.secret.Secrets;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Tells the core of each row as it is complete. Its other half is {@code event.rs}. */
final class Recording implements Timeline.Listener {
  private final IntFunction<Site> sites;
  private final Function<Site, List<Integer>> continuing;
  private final Consumer<JsonObject> events;
  private final BitSet described = new BitSet();

  /** {@code continuing} gives the lines of a statement that have no code of their own. */
  Recording(
      IntFunction<Site> sites,
      Function<Site, List<Integer>> continuing,
      Consumer<JsonObject> events) {
    this.sites = sites;
    this.continuing = continuing;
    this.events = events;
  }

  private static JsonObject of(String kind, Span span) {
    return Json.object().add("event", "matrix").add("phase", kind).add("span", span.id);
  }

  private static boolean holdsTestCode(@Nullable Span span) {
    return span != null && span.kind != Span.Kind.ENGINE;
  }

  @Override
  public void began(Span span) {
    events.accept(of("began", span).add("name", span.name).add("inTests", holdsTestCode(span)));
  }

  @Override
  public void ended(Span span) {
    events.accept(of("ended", span).add("inTests", holdsTestCode(span.parent)));
  }

  @Override
  public void nested(Span outer, String inner) {}

  @Override
  public void row(Span span) {
    int[] probes = span.hits.stream().toArray();
    for (int probe : probes) {
      if (!described.get(probe)) {
        described.set(probe);
        describe(sites.apply(probe));
      }
    }
    events.accept(
        of("row", span)
            .add("name", span.name)
            .add("status", span.status)
            .add("cause", span.cause == null ? null : Secrets.mask(span.cause))
            .add("overlapped", span.overlapped)
            .add("probes", Json.array(probes)));
  }

  private void describe(Site site) {
    JsonArray continued = Json.array();
    continuing.apply(site).forEach(line -> continued.add((int) line));
    events.accept(
        Json.object()
            .add("event", "matrix")
            .add("phase", "site")
            .add("probe", site.probe)
            .add("class", site.owner.name.replace('/', '.'))
            .add("file", site.owner.file)
            .add("line", site.line)
            .add("continued", continued));
  }
}
