package io.oncegate.store.redis;

import io.netty.channel.EventLoopGroup;
import io.oncegate.config.yaml.ClientTls;
import io.oncegate.core.message.Bytes;
import io.oncegate.store.Backend;
import io.oncegate.store.CommonSettings;
import io.oncegate.store.StoreException;
import io.oncegate.store.codec.RecordCodec;
import io.oncegate.store.redis.client.RedisOptions;
import io.oncegate.store.redis.client.RedisOptions.Acks;
import io.oncegate.store.redis.client.RedisUrl;
import java.nio.file.Path;
import java.util.List;

/** Builds Redis settings: the defaults, with a timeout that a loaded machine can keep. */
record Settings(RedisOptions options, boolean allowsLoss, String pinnedId) {
  static Settings of(String url) {
    return new Settings(
        new RedisOptions(
            RedisUrl.parse(url),
            false,
            ClientTls.DEFAULT,
            new Acks(Acks.AUTO, false),
            false,
            10_000),
        false,
        null);
  }

  Settings cluster() {
    return with(
        true, options.tls(), options.acks(), options.allowEviction(), options.timeoutMillis());
  }

  Settings tls(Path ca, Path cert, Path key) {
    ClientTls tls = new ClientTls(ca, cert, key);
    return with(
        options.cluster(), tls, options.acks(), options.allowEviction(), options.timeoutMillis());
  }

  Settings acks(int replicas, boolean fsync) {
    Acks acks = new Acks(replicas, fsync);
    return with(
        options.cluster(), options.tls(), acks, options.allowEviction(), options.timeoutMillis());
  }

  Settings allowEviction() {
    return with(options.cluster(), options.tls(), options.acks(), true, options.timeoutMillis());
  }

  Settings timeout(long millis) {
    return with(options.cluster(), options.tls(), options.acks(), options.allowEviction(), millis);
  }

  Settings allowLoss() {
    return new Settings(options, true, pinnedId);
  }

  Settings pin(String id) {
    return new Settings(options, allowsLoss, id);
  }

  RedisSettings redis() {
    return new RedisSettings(
        options, new CommonSettings(options.timeoutMillis(), List.of(), allowsLoss, pinnedId));
  }

  Backend open(EventLoopGroup loops, List<Bytes> encryptionKeys) throws StoreException {
    return redis().open(loops, new RecordCodec(encryptionKeys));
  }

  private Settings with(
      boolean cluster, ClientTls tls, Acks acks, boolean allowEviction, long timeoutMillis) {
    return new Settings(
        new RedisOptions(options.url(), cluster, tls, acks, allowEviction, timeoutMillis),
        allowsLoss,
        pinnedId);
  }
}
