package dev.sluice.binlog.server;

import com.alibaba.otter.canal.instance.core.CanalInstance;
import com.alibaba.otter.canal.server.embedded.CanalServerWithEmbedded;
import com.alibaba.otter.canal.server.netty.NettyUtils;
import com.alibaba.otter.canal.server.netty.handler.SessionHandler;
import com.google.common.base.Throwables;
import dev.sluice.core.problem.Refusal;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import org.jboss.netty.bootstrap.ServerBootstrap;
import org.jboss.netty.channel.Channel;
import org.jboss.netty.channel.ChannelException;
import org.jboss.netty.channel.ChannelHandlerContext;
import org.jboss.netty.channel.ChannelPipeline;
import org.jboss.netty.channel.ChannelStateEvent;
import org.jboss.netty.channel.Channels;
import org.jboss.netty.channel.group.ChannelGroup;
import org.jboss.netty.channel.group.DefaultChannelGroup;
import org.jboss.netty.channel.socket.oio.OioServerSocketChannelFactory;
import org.jboss.netty.handler.codec.frame.LengthFieldBasedFrameDecoder;

/**
 * Serves Canal's protocol. Each connection has its own thread, because Canal's session handler
 * blocks while it waits for entries, and its own embedded server, which holds its own instances.
 */
final class CanalServer implements AutoCloseable {
  /** A subscription to tens of thousands of tables. Canal's own decoder has no limit. */
  private static final int LONGEST_REQUEST = 8 << 20;

  private final ServerSettings settings;
  private final Map<String, CanalInstance> shared = new HashMap<>();
  private final ChannelGroup connections = new DefaultChannelGroup();
  private final ServerBootstrap bootstrap =
      new ServerBootstrap(new OioServerSocketChannelFactory());
  private final Channel listener;

  /** Listens when it returns. */
  CanalServer(ServerSettings settings) {
    this.settings = settings;
    settings.instances().forEach(this::startIfStock);
    bootstrap.setOption("reuseAddress", true);
    bootstrap.setOption("child.keepAlive", true);
    bootstrap.setOption("child.tcpNoDelay", true);
    bootstrap.setPipelineFactory(this::newSession);
    try {
      listener = bootstrap.bind(settings.address());
    } catch (ChannelException e) {
      release();
      throw new Refusal(
          "Canal cannot listen on %s:%d (%s)."
              .formatted(
                  settings.address().getHostString(),
                  settings.address().getPort(),
                  Throwables.getRootCause(e).getMessage()),
          "Stop what is using it, or set CANAL_IP or CANAL_PORT.");
    }
  }

  int port() {
    return ((InetSocketAddress) listener.getLocalAddress()).getPort();
  }

  @Override
  public void close() {
    listener.close().awaitUninterruptibly();
    connections.close().awaitUninterruptibly();
    release();
  }

  private void release() {
    shared.values().forEach(CanalInstance::stop);
    bootstrap.releaseExternalResources();
  }

  private void startIfStock(String destination, InstanceSettings instance) {
    if (instance.stock().isPresent()) {
      CanalInstance stock =
          new StockInstance(
              destination, instance.source(), instance.stock().get(), settings.state());
      stock.start();
      shared.put(destination, stock);
    }
  }

  private ChannelPipeline newSession() {
    Map<String, CanalInstance> own = new HashMap<>();
    settings
        .instances()
        .forEach(
            (destination, instance) -> {
              if (instance.stock().isEmpty()) {
                own.put(destination, new FeedInstance(destination, instance.source()));
              }
            });
    CanalServerWithEmbedded embedded = new CanalServerWithEmbedded();
    embedded.setCanalInstanceGenerator(name -> own.getOrDefault(name, shared.get(name)));
    settings.credentials().applyTo(embedded);
    embedded.start();
    settings.instances().keySet().forEach(embedded::start);
    int header = NettyUtils.HEADER_LENGTH;
    return Channels.pipeline(
        new LengthFieldBasedFrameDecoder(LONGEST_REQUEST, 0, header, 0, header, true),
        new SignInGate(embedded),
        new SessionHandler(embedded) {
          @Override
          public void channelOpen(ChannelHandlerContext context, ChannelStateEvent event) {
            connections.add(context.getChannel());
          }

          @Override
          public void channelClosed(ChannelHandlerContext context, ChannelStateEvent event) {
            own.values().forEach(CanalInstance::stop);
          }
        });
  }
}
