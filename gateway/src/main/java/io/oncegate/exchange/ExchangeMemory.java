package io.oncegate.exchange;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Response;
import io.oncegate.core.record.Background;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.memory.Account;
import io.oncegate.memory.Charge;
import io.oncegate.memory.Hold;
import io.oncegate.memory.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * The responses that one exchange keeps charged: the provider's latest, until it is recorded, and
 * the one in the record that it last read.
 */
final class ExchangeMemory {
  private final Account account;
  private Hold answer = Hold.NONE;
  private Hold stored = Hold.NONE;
  private Bytes storedBody = Bytes.EMPTY;
  private @Nullable Charge headers;
  private @Nullable Charge keptRequest;

  ExchangeMemory(Account account) {
    this.account = account;
  }

  /**
   * An earlier answer may hold the turn to overdraw the budget, for which the next would wait for
   * ever. So what is still needed of it is charged afresh.
   */
  void beforeAttempt() {
    answer.release();
    stored.release();
    stored = account.hold(storedBody);
  }

  void onAnswer(Response response) {
    answer = account.hold(response.body());
    long bytes = 0;
    for (Headers.Field field : response.headers().fields()) {
      bytes += field.name().length() + field.value().length();
    }
    if (bytes > MemoryBudget.SMALL_BODY_BYTES) {
      headers = headers == null ? account.charge() : headers;
      // As text and in the encoded record.
      headers.growTo(2 * bytes);
    }
  }

  /** Whether there is room for the record's response, if it has one. */
  boolean tryKeep(KeyRecord record) {
    Response response = record.state().keptResponse();
    Bytes body = response == null ? Bytes.EMPTY : response.body();
    Hold next = account.tryHold(body);
    if (next == null) {
      return false;
    }
    stored.release();
    stored = next;
    storedBody = body;
    return true;
  }

  /** A result must be recorded whatever the budget says, and this is read for that. */
  void beforeReading(Background.Kept kept) {
    keptRequest = keptRequest == null ? account.charge() : keptRequest;
    keptRequest.growTo(2L * kept.bytes());
  }

  void release() {
    if (keptRequest != null) {
      keptRequest.release();
    }
    answer.release();
    stored.release();
    if (headers != null) {
      headers.release();
    }
  }
}
