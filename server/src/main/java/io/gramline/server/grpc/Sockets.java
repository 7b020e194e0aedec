package io.gramline.server.grpc;

import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.ServerChannel;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.SocketAddress;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.utils.ThreadUtils;

/** The gRPC port's connections and threads. gRPC itself can neither limit the number of connections nor close one. */
final class Sockets implements AutoCloseable {
    final EventLoopGroup threads = new MultiThreadIoEventLoopGroup(
            Runtime.getRuntime().availableProcessors(),
            ThreadUtils.createThreadFactory("gramline-grpc-%d", true),
            NioIoHandler.newFactory());

    private final Set<Channel> connections = ConcurrentHashMap.newKeySet();
    private final int most;

    Sockets(int most) {
        this.most = most;
    }

    ServerChannel newListener() {
        ServerChannel listener = new NioServerSocketChannel();
        listener.pipeline().addFirst(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object accepted) {
                Channel connection = (Channel) accepted;
                if (connections.size() >= most) {
                    connection.unsafe().closeForcibly();
                } else {
                    connections.add(connection);
                    var unused = connection.closeFuture().addListener(closed -> connections.remove(connection));
                    context.fireChannelRead(connection);
                }
            }
        });
        return listener;
    }

    void hangUp(SocketAddress peer) {
        for (Channel connection : connections) {
            if (connection.isRegistered() && peer.equals(connection.remoteAddress())) {
                // From the socket's end of the pipeline, past the handlers that would wait for open calls.
                var unused = connection.pipeline().firstContext().close();
            }
        }
    }

    @Override
    public void close() {
        var unused = threads.shutdownGracefully(0, 1, TimeUnit.SECONDS);
    }
}
