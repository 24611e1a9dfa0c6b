package io.moraine.server.iceberg;

import io.netty.buffer.Unpooled;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.spi.ResteasyReactiveResourceInfo;
import org.jboss.resteasy.reactive.server.spi.ServerMessageBodyWriter;
import org.jboss.resteasy.reactive.server.spi.ServerRequestContext;

/** A reply in pieces, which reach the network layer uncopied: metadata can take megabytes. */
final class SplicedJson {
  private final byte[][] pieces;

  SplicedJson(byte[]... pieces) {
    this.pieces = pieces;
  }

  /** Hands the pieces to Vert.x. */
  @Provider
  @Produces(MediaType.APPLICATION_JSON)
  public static final class Writer implements ServerMessageBodyWriter<SplicedJson> {
    @Override
    public boolean isWriteable(
        Class<?> type, Type generic, ResteasyReactiveResourceInfo route, MediaType media) {
      return type == SplicedJson.class;
    }

    @Override
    public boolean isWriteable(
        Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
      return type == SplicedJson.class;
    }

    @Override
    @SuppressWarnings("deprecation") // Vert.x 4 has no other way to wrap bytes.
    public void writeResponse(SplicedJson json, Type generic, ServerRequestContext context) {
      ((ResteasyReactiveRequestContext) context)
          .unwrap(HttpServerResponse.class)
          .end(Buffer.buffer(Unpooled.wrappedBuffer(json.pieces)));
    }

    @Override
    public void writeTo(
        SplicedJson json,
        Class<?> type,
        Type generic,
        Annotation[] annotations,
        MediaType media,
        MultivaluedMap<String, Object> headers,
        OutputStream out)
        throws IOException {
      for (byte[] piece : json.pieces) {
        out.write(piece);
      }
    }
  }
}
