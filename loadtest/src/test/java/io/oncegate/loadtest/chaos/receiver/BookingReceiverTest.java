package io.oncegate.loadtest.chaos.receiver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.standardwebhooks.Webhook;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BookingReceiverTest {
  private static final String EVENT =
      """
      {"type": "record.settled", "timestamp": "1970-01-01T00:00:01.500Z",
       "data": {"key": "bank-1", "scope": ["shop"], "state": "completed", "status": 201,
                "background": {"resends": 2, "lookups": 1}}}
      """;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final BookingReceiver receiver = new BookingReceiver();
  private final long now = Instant.now().getEpochSecond();

  @AfterEach
  void stop() {
    receiver.close();
  }

  @Test
  void booksASignedEventOnceItIsBackFromAnOutage() throws Exception {
    receiver.downDuring(
        () -> assertThatThrownBy(() -> deliver(now, EVENT, EVENT)).isInstanceOf(IOException.class));

    assertThat(deliver(now, EVENT, EVENT)).isEqualTo(200);
    assertThat(receiver.books("shop").of("bank-1"))
        .containsExactly(new BookedEvent(BookedEvent.SETTLED, 1500, "completed", 201, 3));
    assertThat(receiver.invalidDeliveries()).isZero();
  }

  @Test
  void countsAndRefusesAChangedBodyAnOldSignatureAndWhatIsNoEvent() throws Exception {
    assertThat(deliver(now, EVENT, EVENT.replace("201", "402"))).isEqualTo(400);
    assertThat(deliver(now - 600, EVENT, EVENT)).isEqualTo(400);
    assertThat(deliver(now, "{}", "{}")).isEqualTo(400);

    assertThat(receiver.invalidDeliveries()).isEqualTo(3);
    assertThat(receiver.books("shop").references()).isEmpty();
  }

  private int deliver(long signedAt, String signed, String sent) throws Exception {
    String signature = new Webhook(receiver.secret()).sign("msg_1", signedAt, signed);
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(receiver.url()))
            .header("webhook-id", "msg_1")
            .header("webhook-timestamp", String.valueOf(signedAt))
            .header("webhook-signature", signature)
            .POST(HttpRequest.BodyPublishers.ofString(sent))
            .build();
    return client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
  }
}
