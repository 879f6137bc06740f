package dev.propcov.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonWriter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** A chat endpoint on loopback that gives the replies of a script, one for each request. */
final class ChatServer implements AutoCloseable {
  /** Each body, with {@code path}, {@code authorization} and {@code millis} added. */
  final List<JsonObject> requests = new CopyOnWriteArrayList<>();

  private final Queue<HttpHandler> script = new ConcurrentLinkedQueue<>();
  private final HttpServer server;

  ChatServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
  }

  ChatServer answers(String content, String finishReason) {
    return replies(
        200,
        "{\"choices\": [{\"message\": {\"content\": "
            + JsonWriter.string(content)
            + "}, \"finish_reason\": \""
            + finishReason
            + "\"}], \"usage\": {\"prompt_tokens\": 7, \"completion_tokens\": 3}}");
  }

  /** The headers are names and values in turn. */
  ChatServer replies(int status, String body, String... headers) {
    script.add(
        exchange -> {
          for (int i = 0; i < headers.length; i += 2) {
            exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
          }
          byte[] bytes = body.getBytes(UTF_8);
          exchange.sendResponseHeaders(status, bytes.length);
          exchange.getResponseBody().write(bytes);
          exchange.close();
        });
    return this;
  }

  ChatServer neverAnswers() {
    script.add(exchange -> {});
    return this;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try {
      JsonObject request = JsonParser.object().from(exchange.getRequestBody());
      request.put("path", exchange.getRequestURI().getPath());
      request.put("authorization", exchange.getRequestHeaders().getFirst("Authorization"));
      request.put("millis", System.currentTimeMillis());
      requests.add(request);
    } catch (JsonParserException e) {
      throw new IOException(e);
    }
    script.remove().handle(exchange);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
