package dev.propcov.host;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.stream.Collectors.toList;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import dev.propcov.probes.JacocoReport;
import dev.propcov.probes.ProbeMaps;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries out the core's orders, and decides nothing. A failure goes back as a reply. */
final class Services implements Core.Callback {
  private final BuildTool tool;
  private final Processes processes;

  Services(BuildTool tool, Processes processes) {
    this.tool = tool;
    this.processes = processes;
  }

  @Override
  public byte[] serve(byte[] order) {
    JsonObject reply = new JsonObject();
    try {
      reply.put("ok", carryOut(Json.read(order)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      reply.put("error", "the build was cancelled");
    } catch (IOException e) {
      // The message of a subclass is often no more than a file's name.
      reply.put("error", e.getClass() == IOException.class ? e.getMessage() : e.toString());
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      reply.put("error", e.toString());
    }
    return Json.write(reply);
  }

  private @Nullable Object carryOut(JsonObject order) throws IOException, InterruptedException {
    switch (order.getString("order")) {
      case "log":
        String level = order.getString("level").toUpperCase(Locale.ROOT);
        tool.log(BuildTool.Level.valueOf(level), order.getString("message"));
        return null;
      case "resolve":
        return tool.resolve(order.getString("coordinates")).toString();
      case "unpack":
        unpack(order.getString("jar"), Paths.get(order.getString("to")));
        return null;
      case "start":
        return processes.start(Commands.of(order, Platform.WINDOWS));
      case "wait":
        return processes.await(order.getInt("process"), order.getLong("millis"));
      case "kill":
        processes.kill(order.getInt("process"));
        return null;
      case "variable":
        return System.getenv(order.getString("name"));
      case "post":
        return Http.post(order);
      case "writeProbeMaps":
        List<Path> classes = strings(order, "classes").stream().map(Paths::get).collect(toList());
        ProbeMaps.write(classes, Paths.get(order.getString("to")));
        return null;
      case "writeJacocoReport":
        writeJacocoReport(order);
        return null;
      default:
        if (tool instanceof FrontEnd) {
          return ((FrontEnd) tool).carryOut(order);
        }
        throw new IOException("the host does not know the order " + order.getString("order"));
    }
  }

  private static void writeJacocoReport(JsonObject order) throws IOException {
    Map<Path, String> sources = new LinkedHashMap<>();
    for (Object source : order.getArray("sources")) {
      JsonArray pair = (JsonArray) source;
      sources.put(Paths.get(pair.getString(0)), pair.getString(1));
    }
    JacocoReport.write(
        order.getString("name"),
        Paths.get(order.getString("exec")),
        strings(order, "classes").stream().map(Paths::get).collect(toList()),
        sources,
        Paths.get(order.getString("to")));
  }

  private static void unpack(String jar, Path to) throws IOException {
    try (InputStream content = Services.class.getResourceAsStream(jar)) {
      if (content == null) {
        throw new IOException(jar + " is missing from this build of PropCov");
      }
      Files.copy(content, to, REPLACE_EXISTING);
    }
  }

  private static List<String> strings(JsonObject order, String name) {
    return order.getArray(name).stream().map(Object::toString).collect(toList());
  }
}
