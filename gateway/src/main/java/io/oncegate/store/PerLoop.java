package io.oncegate.store;

import static java.util.Objects.requireNonNull;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.util.IdentityHashMap;
import java.util.function.Function;

/** One object for each loop of a group. */
public final class PerLoop<T> {
  private final IdentityHashMap<EventLoop, T> values = new IdentityHashMap<>();

  public PerLoop(EventLoopGroup loops, Function<EventLoop, T> make) {
    for (EventExecutor executor : loops) {
      values.computeIfAbsent((EventLoop) executor, make);
    }
  }

  public T on(EventLoop loop) {
    return requireNonNull(values.get(loop), "The store was not opened with this loop.");
  }
}
