package io.moraine.server.operations;

import io.netty.buffer.ByteBufHolder;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.timeout.WriteTimeoutHandler;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Counts what one connection's client has not read yet, and drops a client that takes too long. It
 * sits below Vert.x, for which a reply is over as soon as it is queued.
 */
final class UnsentReplies extends WriteTimeoutHandler {
  /** Only a client that sends request after request, and reads no reply, has this many. */
  private static final int MAX_WRITES = 256;

  private final RequestMemory memory;
  private final Refusals refusals;
  private int writes;
  private boolean isDropped;

  private UnsentReplies(RequestMemory memory, Duration transferTime, Refusals refusals) {
    super(transferTime.toMillis(), TimeUnit.MILLISECONDS);
    this.memory = memory;
    this.refusals = refusals;
  }

  static void watch(
      RoutingContext context, RequestMemory memory, Duration transferTime, Refusals refusals) {
    ChannelHandlerContext vertx =
        ((ConnectionBase) context.request().connection()).channelHandlerContext();
    if (!vertx.isRemoved() && vertx.pipeline().get(UnsentReplies.class) == null) {
      vertx
          .pipeline()
          .addBefore(vertx.name(), null, new UnsentReplies(memory, transferTime, refusals));
    }
  }

  @Override
  public void write(ChannelHandlerContext channel, Object message, ChannelPromise promise)
      throws Exception {
    int bytes = message instanceof ByteBufHolder part ? part.content().readableBytes() : 0;
    writes++;
    memory.addUnsent(bytes);
    ChannelPromise sent =
        promise
            .unvoid()
            .addListener(
                ignored -> {
                  writes--;
                  memory.addUnsent(-bytes);
                });
    super.write(channel, message, sent);
    if (writes > MAX_WRITES && !channel.channel().isWritable()) {
      writeTimedOut(channel);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored")
  protected void writeTimedOut(ChannelHandlerContext channel) {
    if (!isDropped) {
      isDropped = true;
      refusals.count(Refusal.SLOW_CLIENT);
      channel.close();
    }
  }
}
