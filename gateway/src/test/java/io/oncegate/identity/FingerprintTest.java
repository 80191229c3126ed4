package io.oncegate.identity;

import static io.oncegate.identity.Identities.FORM;
import static io.oncegate.identity.Identities.JSON;
import static io.oncegate.identity.Identities.MULTIPART;
import static io.oncegate.identity.Identities.multipart;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.message.Bytes;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
  private final Identities route = new Identities("key: {send: none}");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"a":1,"b":[true,null]}  | { "b" : [true, null], "a":1 } | true
      {"a":"é"}                | {"\\u0061":"\\u00e9"}          | true
      [1.50, 100, -0]          | [1.5, 1e2, 0.0]               | true
      [9007199254740993]       | [9007199254740992]            | false
      [0.10000000000000000001] | [0.1]                         | false
      [1,2]                    | [2,1]                         | false
      {"a":1}                  | {"a":"1"}                     | false
      {"a":null}               | {}                            | false
      ["ab","c"]               | ["a","bc"]                    | false
      [[],[]]                  | [[[]]]                        | false
      {"a":1,"a":2}            | {"a":2,"a":1}                 | false
      {"a":1,"a":2}            | {"a":2}                       | false
      {"a":1} x                | {"a":1}  x                    | false
      ["\\ud800"]              | ["\\ud801"]                   | false
      """)
  void jsonComparesByMeaningWhereItHasOne(String one, String other, boolean same) {
    assertThat(print(JSON, one).equals(print(JSON, other))).isEqualTo(same);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a=1&b=2   | b=2&a=1       | true
      a=x+y     | %61=x%20y&    | true
      a=1&a=2   | a=2&a=1       | false
      a=%ff     | a=%fe         | false
      a=1%26b=2 | a=1&b=2       | false
      =1        | =2            | false
      a=1;b=2   | a=1&b=2       | false
      """)
  void formsCompareByTheirFields(String one, String other, boolean same) {
    assertThat(print(FORM, one).equals(print(FORM, other))).isEqualTo(same);
  }

  @Test
  void multipartComparesByItsParts() {
    String mail = multipart("to", "a", "text", "hello");

    assertThat(print(MULTIPART, mail))
        .isEqualTo(print("multipart/form-data; BOUNDARY=\"other\"", mail.replace("--b", "--other")))
        .isEqualTo(print(MULTIPART, multipart("text", "hello", "to", "a")))
        .isNotEqualTo(print(MULTIPART, multipart("to", "a", "text", "hello\r\n")))
        .isNotEqualTo(print(MULTIPART, mail.replace("\"text\"", "\"text\"; filename=\"a\"")));
  }

  @Test
  void anythingElseComparesByBytes() {
    assertThat(print("text/plain", "{\"a\":1}")).isNotEqualTo(print("text/plain", "{\"a\": 1}"));
  }

  private Bytes print(String type, String body) {
    return route.of(type, body).binding().fingerprint();
  }

  @Test
  void theSameBytesElsewhereDoNotBringBackAnEarlierFingerprint() {
    byte[] body = "{\"at\":1}".getBytes(UTF_8);
    String[] headers = {"Content-Type", Identities.JSON, "Idempotency-Key", "k"};
    var plain = new Identities("wait: 1s");
    var ignoring = new Identities("fingerprint: {ignore: \"json:/at\"}");

    assertThat(
            Stream.of(
                    plain.identify("/a", body, headers),
                    plain.identify("/b", body, headers),
                    plain.identify("/a?b", body, headers),
                    ignoring.identify("/a", body, headers))
                .map(each -> Identities.keyed(each).binding().fingerprint()))
        .doesNotHaveDuplicates();
  }
}
