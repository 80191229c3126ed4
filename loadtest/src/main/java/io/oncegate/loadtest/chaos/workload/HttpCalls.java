package io.oncegate.loadtest.chaos.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.settings.Timings;
import io.oncegate.loadtest.support.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/** Blocking HTTP calls on loopback. */
public final class HttpCalls {
  private static final int ADMIN_TIMEOUT_MILLIS = 10_000;

  private HttpCalls() {}

  static CallerReply post(int port, JobMessage message, boolean renamed) {
    try {
      HttpURLConnection http =
          open(port, message.action().provider().path(renamed), Timings.CALLER_TIMEOUT_MILLIS);
      http.setReadTimeout(message.habit().timeoutMillis());
      http.setRequestProperty("Account", message.account());
      http.setRequestProperty("Authorization", "Bearer harness");
      http.setRequestProperty("Idempotency-Key", message.action().reference());
      if (message.action().provider() == ProviderKind.WEBHOOK) {
        http.setRequestProperty(WebhookSigner.HEADER, WebhookSigner.sign(message.action().body()));
      }
      write(http, message.action().body());
      return read(http);
    } catch (IOException e) {
      return CallerReply.none(e.toString());
    }
  }

  /** A POST if there is a body, and otherwise a GET. */
  public static CallerReply admin(int port, String token, String target, @Nullable String json) {
    try {
      HttpURLConnection http = open(port, target, ADMIN_TIMEOUT_MILLIS);
      http.setRequestProperty("Authorization", "Bearer " + token);
      if (json != null) {
        write(http, json);
      }
      return read(http);
    } catch (IOException e) {
      return CallerReply.none(e.toString());
    }
  }

  private static HttpURLConnection open(int port, String target, int timeoutMillis)
      throws IOException {
    URL url = URI.create("http://" + Ports.HOST + ":" + port + target).toURL();
    HttpURLConnection http = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    http.setConnectTimeout(timeoutMillis);
    http.setReadTimeout(timeoutMillis);
    return http;
  }

  private static void write(HttpURLConnection http, String json) throws IOException {
    http.setRequestProperty("Content-Type", "application/json");
    http.setDoOutput(true);
    http.getOutputStream().write(json.getBytes(UTF_8));
  }

  private static CallerReply read(HttpURLConnection http) throws IOException {
    int status = http.getResponseCode();
    try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
      byte[] body = in == null ? new byte[0] : in.readAllBytes();
      // HttpURLConnection takes a body that was cut short for a whole one.
      if (status < 0 || body.length < http.getContentLength()) {
        return CallerReply.none("truncated");
      }
      return new CallerReply(
          status,
          requireNonNullElse(http.getHeaderField("Idempotency-Status"), ""),
          requireNonNullElse(http.getHeaderField("Request-Id"), ""),
          new String(body, UTF_8));
    }
  }
}
