package io.iotdbwal.testing.servers;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

/** Plain HTTP to the sandbox's own servers. */
public final class Http {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();

  private Http() {}

  public static HttpResponse<String> send(String method, URI uri, String json) {
    HttpRequest request =
        HttpRequest.newBuilder(uri)
            .timeout(Duration.ofSeconds(100))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(json))
            .build();
    try {
      return CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new SandboxException(method + " " + uri + " failed", e);
    } catch (InterruptedException e) {
      throw Wait.interrupted(e);
    }
  }

  public static String body(HttpResponse<String> response) {
    if (response.statusCode() >= 300) {
      throw new SandboxException(response + ": " + response.body());
    }
    return response.body();
  }
}
