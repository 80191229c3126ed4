package io.oncegate.store;

import io.netty.channel.EventLoopGroup;
import io.oncegate.core.message.Bytes;
import io.oncegate.store.codec.RecordCodec;
import java.util.List;

/**
 * One store as it is configured. Code outside a store's package asks this, and never which store it
 * is.
 */
public interface StoreSettings {
  CommonSettings common();

  default long timeoutMillis() {
    return common().timeoutMillis();
  }

  default List<Bytes> encryptionKeys() {
    return common().encryptionKeys();
  }

  /** Which store this is, as part of a sentence. It holds no password. */
  String describe();

  /** Whether several instances can use it at once. */
  boolean isShared();

  boolean holdsSameRecordsAs(StoreSettings other);

  /** Sentences on what these settings guarantee, and what they give up. */
  List<String> guarantees();

  /**
   * Sentences on what a server would keep through a crash; none if the store has no server.
   *
   * @param live whether to ask the server. Nothing is written to it.
   * @throws StoreException if it was asked, and the gateway could not claim a key there now
   */
  List<String> durability(boolean live) throws StoreException;

  Backend open(EventLoopGroup loops, RecordCodec codec) throws StoreException;
}
