package dev.propcov.e2e;

import static dev.propcov.e2e.SuggestTest.KEY;
import static dev.propcov.e2e.SuggestTest.assertHolds;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import dev.propcov.host.BuildTool;
import dev.propcov.host.Fields;
import dev.propcov.host.Propcov;
import dev.propcov.host.PropcovException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The faults of a chat endpoint. Most end a run, so the core is called here and not through a
 * build, on a module of one class and no tests.
 */
class EndpointTest implements BuildTool {
  private static final String RUN = "report/suggest/0001/";

  private final StringBuilder log = new StringBuilder();
  private Project project;
  private ChatServer server;

  @BeforeEach
  void start(@TempDir Path temporary) throws Exception {
    project = Project.copy("postage/rates", temporary);
    project.write("Property.java", "package net.jqwik.api; @interface Property {}");
    compile("Property.java", "library");
    compile("src/main/java/rates/Zones.java", "classes");
    server = new ChatServer();
  }

  @AfterEach
  void keepsTheKeyToItself() throws Exception {
    server.close();
    assertFalse(log.toString().contains(KEY), log::toString);
    SuggestTest.assertKeyIsNowhere(project);
  }

  @Test
  void waitsAsToldAndAsksAgainAfterAnEmptyOrCutOffAnswer() throws Exception {
    server
        .replies(429, error("rate_limit_exceeded", "Slow down"), "Retry-After", "1")
        .replies(503, "<html>busy</html>", "retry-after-ms", "1")
        .replies(400, error("unsupported_parameter", "Use max_completion_tokens"))
        .answers("", "stop")
        .answers("```java\nclass A { // " + KEY, "length")
        .answers("", "content_filter");
    suggest(endpoint().set("llm.maxTokens", "9"));
    assertEquals(
        "rates.Zones refused: no-class cut-off no-class", SuggestTest.outcomes(project, RUN));
    assertHolds(log.toString(), "answered 429: Slow down", "answered 503", "a content filter");

    List<JsonObject> requests = server.requests;
    assertTrue(requests.get(1).getLong("millis") - requests.get(0).getLong("millis") >= 1000);
    JsonObject first = requests.get(0);
    assertEquals("/v1/chat/completions", first.getString("path"));
    assertEquals("Bearer " + KEY, first.getString("authorization"));
    assertEquals("tiny", first.getString("model"));
    assertEquals(
        project.read(RUN + "target-1/prompt-1.txt"),
        first.getArray("messages").getObject(0).getString("content"));
    assertEquals(9, first.getInt("max_tokens"));
    assertEquals(9, requests.get(3).getInt("max_completion_tokens"));
  }

  @Test
  void stopsAtOnceWhereAnotherTryCannotHelp() throws Exception {
    server.replies(401, error("invalid_api_key", "Incorrect key " + KEY));
    assertHolds(failure(), "answered 401: Incorrect key ***", "check the key");
    assertHolds(project.read(RUN + "report.json"), "answered 401");
    server.replies(429, error("insufficient_quota", "No quota"));
    assertHolds(failure(), "out of credit");
    server.replies(429, "{}", "Retry-After", "3600");
    assertHolds(failure(), "a wait of 3600 s");
    server.replies(400, error("context_length_exceeded", "Too long"));
    assertHolds(failure(), "lower propcov.llm.promptSize");
    server.replies(200, "<html>Welcome</html>");
    assertHolds(failure(), "no chat completion");
    try (ChatServer other = new ChatServer()) {
      server.replies(307, "moved", "Location", other.url());
      assertHolds(failure(), "redirects to " + other.url());
      assertEquals(0, other.requests.size());
    }
    assertEquals(6, server.requests.size());
    server.close();
    assertHolds(failure(), "cannot be reached");
  }

  @Test
  void givesUpOnAServerThatKeepsFailingOrNeverAnswers() {
    for (int i = 0; i < 4; i++) {
      server.replies(500, error("server_error", "Broken"), "Retry-After", "0");
    }
    assertHolds(failure(), "answered 500: Broken", "that was try 4");
    server.neverAnswers().neverAnswers();
    assertHolds(failure(endpoint().set("llm.timeout", "1")), "gave no answer in 1 s", "raise");
    assertEquals(6, server.requests.size());
  }

  @Test
  void onlyWritesPromptsWithNoEndpointAndALaterReportKeepsThem() throws Exception {
    suggest(new Fields().set("llm.model", "tiny"));
    run("report", new Fields());
    assertEquals("rates.Zones prompted: ", SuggestTest.outcomes(project, RUN));
    assertHolds(project.read(RUN + "target-1/prompt-1.txt"), "return distance / 10;");
    assertHolds(failure(new Fields().set("llm.url", server.url())), "llm.model is not");
    assertEquals(0, server.requests.size());
  }

  private Fields endpoint() {
    return new Fields().set("llm.url", server.url()).set("llm.model", "tiny");
  }

  private static String error(String code, String message) {
    return String.format(
        "{\"error\": {\"code\": \"%s\", \"param\": \"max_tokens\", \"message\": \"%s\"}}",
        code, message);
  }

  private String failure() {
    return failure(endpoint());
  }

  private String failure(Fields options) {
    return assertThrows(PropcovException.class, () -> suggest(options)).toString();
  }

  private void suggest(Fields options) throws PropcovException {
    run("suggest", options);
  }

  private void run(String goal, Fields options) throws PropcovException {
    Fields task =
        new Fields()
            .set("java", Paths.get(System.getProperty("java.home"), "bin", "java"))
            .set("directory", project.root)
            .set("classPath", asList(project.path("classes"), project.path("library")));
    Fields module =
        new Fields()
            .set("name", "rates")
            .set("resultFolder", project.path("target/data/result"))
            .set("workFolder", project.path("target/data/work"))
            .set("mainClasses", singletonList(project.path("classes")))
            .set("sourceRoots", asList(root("src/main/java"), root("src/test/java")))
            .set("tests", singletonList(new Fields().set("task", task)));
    Fields request =
        new Fields()
            .set("goal", goal)
            .set("name", "rates")
            .set("root", project.root)
            .set("reportFolder", project.path("report"))
            .set("options", options)
            .set("modules", singletonList(module));
    assertTrue(Propcov.run(request, this).passed());
  }

  private Fields root(String folder) {
    return new Fields().set("path", project.path(folder)).set("encoding", "UTF-8");
  }

  private void compile(String source, String folder) throws Exception {
    String to = Files.createDirectories(project.path(folder)).toString();
    String[] arguments = {"-proc:none", "-cp", to, "-d", to, project.path(source).toString()};
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments));
  }

  @Override
  public void log(Level level, String message) {
    log.append(message).append('\n');
  }

  @Override
  public Path resolve(String coordinates) {
    throw new AssertionError(coordinates);
  }
}
