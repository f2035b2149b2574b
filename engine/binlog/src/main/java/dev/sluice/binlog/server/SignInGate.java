package dev.sluice.binlog.server;

import com.alibaba.otter.canal.protocol.CanalPacket.ClientAuth;
import com.alibaba.otter.canal.protocol.CanalPacket.Handshake;
import com.alibaba.otter.canal.protocol.CanalPacket.Packet;
import com.alibaba.otter.canal.protocol.CanalPacket.PacketType;
import com.alibaba.otter.canal.server.embedded.CanalServerWithEmbedded;
import com.alibaba.otter.canal.server.netty.NettyUtils;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.security.SecureRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.netty.buffer.ChannelBuffer;
import org.jboss.netty.channel.Channel;
import org.jboss.netty.channel.ChannelFutureListener;
import org.jboss.netty.channel.ChannelHandlerContext;
import org.jboss.netty.channel.ChannelStateEvent;
import org.jboss.netty.channel.MessageEvent;
import org.jboss.netty.channel.SimpleChannelUpstreamHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets nothing reach a session until the client has signed in, at its one attempt. Canal's own
 * handler answers a wrong password with an error, and then carries on as if it had been right.
 */
final class SignInGate extends SimpleChannelUpstreamHandler {
  private static final Logger LOG = LoggerFactory.getLogger(SignInGate.class);
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int PATIENCE_SECONDS = 10;
  private static final int LONGEST_CLAIM = 4096;
  private static final int BAD_REQUEST = 400;

  private enum State {
    WAITING,
    SIGNED_IN,
    REFUSED
  }

  private final CanalServerWithEmbedded server;
  private final byte[] challenge = new byte[20];
  private volatile State state = State.WAITING;

  SignInGate(CanalServerWithEmbedded server) {
    this.server = server;
    RANDOM.nextBytes(challenge);
  }

  @Override
  public void channelConnected(ChannelHandlerContext context, ChannelStateEvent event) {
    Channel channel = context.getChannel();
    Packet greeting =
        Packet.newBuilder()
            .setType(PacketType.HANDSHAKE)
            .setVersion(NettyUtils.VERSION)
            .setBody(
                Handshake.newBuilder()
                    .setSeeds(ByteString.copyFrom(challenge))
                    .build()
                    .toByteString())
            .build();
    NettyUtils.write(channel, greeting.toByteArray(), null);
    CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS)
        .execute(
            () -> {
              if (state != State.SIGNED_IN) {
                channel.close();
              }
            });
  }

  @Override
  public void messageReceived(ChannelHandlerContext context, MessageEvent event) {
    Channel channel = context.getChannel();
    if (state == State.SIGNED_IN) {
      context.sendUpstream(event);
    } else if (state == State.WAITING && signsIn((ChannelBuffer) event.getMessage())) {
      state = State.SIGNED_IN;
      NettyUtils.ack(channel, null);
    } else if (state == State.WAITING) {
      state = State.REFUSED;
      LOG.warn("Refused {}: wrong user or password.", channel.getRemoteAddress());
      byte[] refusal = NettyUtils.errorPacket(BAD_REQUEST, "wrong user or password");
      NettyUtils.write(channel, refusal, ChannelFutureListener.CLOSE);
    }
  }

  private boolean signsIn(ChannelBuffer message) {
    if (message.readableBytes() > LONGEST_CLAIM) {
      return false;
    }
    try {
      Packet packet = Packet.parseFrom(message.toByteBuffer());
      ClientAuth claim = ClientAuth.parseFrom(packet.getBody());
      String proof = claim.getPassword().toStringUtf8();
      return packet.getType() == PacketType.CLIENTAUTHENTICATION
          && proof.matches("\\p{XDigit}{40}")
          && server.auth(claim.getUsername(), proof, challenge);
    } catch (InvalidProtocolBufferException malformed) {
      return false;
    }
  }
}
