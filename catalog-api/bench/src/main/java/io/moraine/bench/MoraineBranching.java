package io.moraine.bench;

import java.util.Map;

/** Moraine's API. */
public record MoraineBranching(Http http) implements Branching {
  @Override
  public String head(String branch) {
    return http.json("GET", "/api/v1/ref?name=" + branch, null).path("commit").asText();
  }

  @Override
  public void create(String branch, String from, String head) {
    http.send(
        "POST",
        "/api/v1/refs",
        "{\"name\":\"" + branch + "\",\"type\":\"branch\",\"from\":\"" + head + "\"}");
  }

  @Override
  public int diff(String from, String to) {
    return http.json("GET", "/api/v1/diff?from=" + from + "&to=" + to, null).path("items").size();
  }

  @Override
  public void merge(String source, String sourceHead, String target, String targetHead) {
    http.send(
        "POST", "/api/v1/merges", "{\"source\":\"" + source + "\",\"target\":\"" + target + "\"}");
  }

  @Override
  public Map<String, String> clientSettings(String branch) {
    return Map.of("uri", http.server() + "/iceberg", "warehouse", branch);
  }
}
