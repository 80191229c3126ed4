package io.oncegate.store.redis.client;

import io.oncegate.core.message.Bytes;
import java.util.List;

/**
 * One run of a script that concerns no single record. The script gets the call's token and the
 * number of known replicas before these arguments, and its reply begins with the token and the
 * time.
 *
 * @param durable whether it is answered only once its writes would survive a failover
 */
public record ScriptQuery(Lua script, List<Bytes> keys, List<Bytes> arguments, boolean durable) {

  /** The rest of the reply, in which integers are Long and strings byte[], and Redis's time. */
  public record QueryReply(List<Object> values, long now) {
    public long number(int index) {
      return (Long) values.get(index);
    }

    public Bytes bytes(int index) {
      return Bytes.wrap((byte[]) values.get(index));
    }
  }
}
