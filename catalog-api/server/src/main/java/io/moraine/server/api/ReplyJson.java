package io.moraine.server.api;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.client.api.ApiJson;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;

/** Has Quarkus write replies as the client reads them. */
final class ReplyJson {
  @Produces
  @Singleton
  ObjectMapper mapper() {
    return ApiJson.newMapper();
  }
}
