package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Coding;
import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Codings, charsets, labels and spellings of a key that ordinary clients and hops produce. */
class UntidyRequestTest extends Scenario {
  private static final String JSON = "Content-Type: application/json";
  private static final String FORM = "Content-Type: application/x-www-form-urlencoded";
  private static final String MULTIPART = "Content-Type: multipart/form-data; boundary=b";
  private static final String PART = "--b\r\nContent-Disposition: form-data; name=\"ref\"\r\n";

  private final TestGateway gateway =
      gateway(
          """
          server: {body_memory: 8MiB}
          defaults: {breaker: {after: 0}}
          upstreams:
            plain: {url: $provider}
            hook: {preset: github-webhook, url: $provider, verify: {secrets: [secret]}}
            bank:
              url: $provider
              key: {from: ["form:ref", "json:/ref", "header:Idempotency-Key"], missing: pass}
              limits: {request_body: 1MiB}
              routes:
                - {match: POST /header-first, key: {from: ["header:Idempotency-Key", "json:/ref"]}}
                - {match: POST /json, key: {send: "json:/meta/id"}}
                - {match: POST /form, key: {send: "form:id"}}
                - {match: POST /own, key: {from: "json:/ref", send: "json:/ref"}}
                - {match: POST /minted, key: {missing: generate}}
                - {match: POST /equal, key: {from: fingerprint}, retention: 1h}
                - match: POST /parts
                  key: {from: ["pay-{json:/a}-{json:/b}", "pay-{json:/whole}", "header:Idempotency-Key"]}
                  fingerprint: {ignore: [body]}
            tenants:
              url: $provider
              scope: ["json:/tenant", "header:Region"]
            courier:
              url: $provider
              on_unknown: lookup
              settle: 1s
              lookup:
                request: GET /shipments?reference={json:/reference}
                found: {status: 200, exists: "json:/data/0"}
                absent: {status: 200, missing: "json:/data/0"}
                answer: {status: 201, body: "json:/data/0"}
          """);

  @ParameterizedTest
  @EnumSource
  void aKeyIsReadInEveryCodingAndTheProviderGetsTheCallersBytes(Coding coding) {
    byte[] coded = coding.encode(job());
    Message first = post("/bank/x", coded, JSON, coding.header());

    assertAnswer(first, 201, "stored");
    assertReplay(post("/bank/x", job(), JSON), first);
    assertThat(onlyCall().body()).isEqualTo(coded);
    assertThat(onlyCall().header("Content-Encoding")).isEqualTo(coding.token());
  }

  @Test
  void aScopeAndAFingerprintAreReadAfterDecoding() {
    byte[] one = utf8("{\"tenant\":1,\"amount\":5}");
    String gzip = Coding.GZIP.header();
    Message first = post("/tenants/x", Coding.GZIP.encode(one), JSON, gzip, header(), "Region: eu");

    assertReplay(post("/tenants/x", one, JSON, header(), "Region: eu, eu"), first);
    byte[] more = Coding.GZIP.encode(utf8("{\"tenant\":1,\"amount\":6}"));
    assertProblem(post("/tenants/x", more, JSON, gzip, header(), "Region: eu"), 422, "key_reused");
    byte[] other = Coding.GZIP.encode(utf8("{\"tenant\":2,\"amount\":5}"));
    assertAnswer(post("/tenants/x", other, JSON, gzip, header(), "Region: eu"), 201, "stored");
    assertLedger(2, 2);
  }

  @Test
  void aLookupReadsItsValuesAfterDecoding() {
    provider.next(Script.actThenClose());
    provider.next(Script.respond(200, "{\"data\":[{\"id\":1}]}", JSON));
    byte[] coded = Coding.ZLIB.encode(utf8(shipment(key)));

    assertAnswer(post("/courier/x", coded, JSON, Coding.ZLIB.header(), header()), 201, "recovered");
    assertThat(provider.calls("GET").get(0).target()).endsWith("reference=" + key);
    assertThat(provider.calls("POST")).hasSize(1);
  }

  @Test
  void aWebhooksSignatureCoversTheBytesAsTheyArrive() throws Exception {
    byte[] coded = Coding.GZIP.encode(job());
    String[] headers = {JSON, Coding.GZIP.header(), "X-GitHub-Delivery: " + key, signed(job())};
    assertProblem(post("/hook/x", coded, headers), 401, "signature_invalid");

    headers[3] = signed(coded);
    assertAnswer(post("/hook/x", coded, headers), 201, "stored");
    assertThat(onlyCall().body()).isEqualTo(coded);
  }

  @Test
  void aBodyThatGetsTheProvidersKeyIsSentWithoutItsCoding() {
    provider.next(Script.respond(400, "{}"));
    post("/bank/json", Coding.GZIP.encode(job()), JSON, Coding.GZIP.header());
    byte[] corrected = utf8("{\"ref\":\"" + key + "\",\"amount\":2}");

    assertAnswer(
        post("/bank/json", Coding.ZSTD.encode(corrected), JSON, Coding.ZSTD.header()),
        201,
        "stored");
    assertThat(provider.calls())
        .allSatisfy(call -> assertThat(call.header("Content-Encoding")).isNull())
        .map(call -> call.json().at("/meta/id").asString())
        .allMatch(id -> id.length() == 36)
        .hasSize(2)
        .doesNotHaveDuplicates();
  }

  @Test
  void aBodyThatHasTheProvidersKeyKeepsItsCoding() {
    byte[] coded = Coding.GZIP.encode(job());

    assertAnswer(post("/bank/own", coded, JSON, Coding.GZIP.header()), 201, "stored");
    assertThat(onlyCall().body()).isEqualTo(coded);
  }

  @ParameterizedTest
  @EnumSource(names = {"GZIP", "BARE_DEFLATE", "ZSTD"})
  void aBodyThatInflatesPastTheLimitIsTooLarge(Coding coding) {
    byte[] coded = coding.encode(utf8("{\"ref\":\"a\"" + " ".repeat(1 << 20) + "}"));

    assertProblem(post("/bank/x", coded, JSON, coding.header()), 413, "too_large");
    assertProblem(post("/bank/x", coded, JSON, coding.header(), header()), 413, "too_large");
    assertLedger(0, 0);
  }

  @Test
  void aBodyThatInflatesPastAllOfTheMemoryIsTooLarge() {
    byte[] coded = Coding.GZIP.encode(new byte[9 << 20]);

    assertProblem(post("/plain/x", coded, Coding.GZIP.header(), header()), 413, "too_large");
    assertLedger(0, 0);
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, true, '', é😀",
    "UTF-16LE, true, '', é😀",
    "UTF-16BE, false, '', é😀",
    "UTF-16LE, false, ; charset=utf-16, é😀",
    "UTF-32BE, true, '', é😀",
    "UTF-32LE, false, '', é😀",
    "ISO-8859-1, false, ; charset=latin1, é",
    "windows-1251, false, '; Charset=\"windows-1251\"', счёт",
    "Shift_JIS, false, ;charset=Shift_JIS, 表示",
    "ISO-2022-JP, false, ;charset=ISO-2022-JP, 表示",
    "UTF-8, false, ; charset=ISO-8859-1, é",
    "UTF-8, false, ; charset=utf8mb4, é"
  })
  void jsonIsReadAndWrittenInItsCharset(String charset, boolean mark, String label, String word) {
    String json =
        "{\"ref\":\"" + word + key + "\",\"meta\":{\"id\":\"ID\"},\"to\":\"" + word + "\"}";
    String written = (mark ? "\uFEFF" : "") + json;
    Message first = post("/bank/json", written.getBytes(Charset.forName(charset)), JSON + label);

    assertAnswer(first, 201, "stored");
    assertReplay(post("/bank/json", utf8(json), JSON), first);
    String sent = new String(onlyCall().body(), Charset.forName(charset));
    assertThat(sent.replaceFirst("\"id\":\"[0-9a-f-]{36}\"", "\"id\":\"ID\"")).isIn(json, written);
    assertThat(sent).doesNotContain("\"ID\"");
  }

  @ParameterizedTest
  @CsvSource({"ISO-8859-1, é", "KOI8-R, счёт", "Shift_JIS, 表示"})
  void aFormIsReadInItsCharset(String charset, String word) {
    String coded = URLEncoder.encode(word, Charset.forName(charset));
    String plain = URLEncoder.encode(word, UTF_8);
    String form = "ref=" + coded + key + "&" + coded + "=" + coded;
    Message first = post("/bank/form", utf8(form), FORM + "; charset=" + charset);

    assertAnswer(first, 201, "stored");
    assertReplay(
        post("/bank/form", utf8(plain + "=" + plain + "&ref=" + plain + key), FORM), first);
    assertThat(onlyCall().text()).startsWith(form + "&id=");
  }

  @Test
  void aPartIsReadInItsCharset() {
    String latin1 =
        PART + "Content-Type: text/plain; charset=ISO-8859-1\r\n\r\né" + key + "\r\n--b--";

    assertAnswer(post("/bank/x", latin1.getBytes(ISO_8859_1), MULTIPART), 201, "stored");
    assertThat(gateway.record("bank", "é" + key).isMissingNode()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          application/json                  | compress | {"ref":"a"}
          application/json                  | gzip     | {"ref":"a"}
          application/x-www-form-urlencoded | br       | ref=a
          application/json                  | identity | {"ref":"a"
          application/json                  | identity | {"ref":"a"}{"ref":"b"}
          application/json                  | identity | {"ref":"a","amount":NaN}
          application/json                  | identity | {"ref":"a","ref":"b"}
          application/json                  | identity | {"ref":"é"}
          application/vnd.api+json          | identity | <ref>a</ref>
          text/plain                        | identity | {'ref':'a'}
          application/x-www-form-urlencoded | identity | {"ref":"a",}
          application/x-www-form-urlencoded | identity | ref=a&ref=b
          application/x-www-form-urlencoded | identity | ref=%E9
          multipart/form-data               | identity | --b
          multipart/form-data; boundary=b   | identity | --b
          """)
  void aBodyThatMayHoldAKeyAndCannotBeReadIsRefused(String type, String coding, String body) {
    assertUnreadable(
        body.getBytes(ISO_8859_1), "Content-Type: " + type, "Content-Encoding: " + coding);
  }

  @Test
  void soIsOneThatIsCutOrTooDeepOrTooMany() {
    byte[] coded = Coding.GZIP.encode(job());

    assertUnreadable(Arrays.copyOf(coded, coded.length - 3), JSON, Coding.GZIP.header());
    assertUnreadable(coded, JSON);
    assertUnreadable(utf8("{\"a\":" + "[".repeat(300) + "]".repeat(300) + "}"), JSON);
    assertUnreadable(utf8("a=1&".repeat(10_001)), FORM);
    assertUnreadable(
        utf8(PART + "Content-Transfer-Encoding: base64\r\n\r\nYQ==\r\n--b--"), MULTIPART);
  }

  @Test
  void anUnreadableBodyIsRefusedWhateverTheOrderOfSourcesAndForAScopeToo() {
    post("/bank/header-first", job(), JSON, header());

    assertProblem(post("/bank/header-first", utf8("{"), JSON, header()), 400, "body_unreadable");
    assertProblem(post("/tenants/x", utf8("{"), JSON, header()), 400, "body_unreadable");
    assertLedger(1, 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          application/json                  | ''
          application/json                  | ' '
          multipart/form-data; boundary=b   | ''
          application/pdf                   | %PDF-1.7 {
          application/xml                   | <ref>a</ref>
          application/x-ndjson              | {"a":1} {"a":2}
          application/octet-stream          | {ÿþ
          text/plain                        | [INFO] paid
          application/x-www-form-urlencoded | amount=5
          application/json                  | {"amount":5}
          """)
  void aBodyThatIsEmptyOrHonestlyOfAnotherKindHasNoKey(String type, String body) {
    byte[] bytes = body.getBytes(ISO_8859_1);

    assertAnswer(post("/bank/x", bytes, "Content-Type: " + type), 201, "unprotected");
    Message first = post("/bank/x", bytes, "Content-Type: " + type, header());
    assertReplay(post("/bank/x", bytes, "Content-Type: " + type, header()), first);
    assertLedger(2, 2);
  }

  @Test
  void whereNoKeyIsInTheBodyAnUnreadableOneIsComparedByItsBytes() {
    String[] headers = {JSON, "Content-Encoding: aws-chunked", header()};
    Message first = post("/plain/x", utf8("{"), headers);

    assertReplay(post("/plain/x", utf8("{"), headers), first);
    assertProblem(post("/plain/x", utf8("{ "), headers), 422, "key_reused");
    assertLedger(1, 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "K, K",
        "K,K,\tK",
        ", K,",
        "\"K\", K",
        "\"K\";v=1",
        "\"K\"; note=\"a, b\";retry, \"K\"",
        "K|K",
        "\"K\"|K",
        "|K"
      })
  void everySpellingOfAKeyIsOneKey(String lines) {
    Message first = post("/plain/x", job(), keyLines(lines));

    assertAnswer(first, 201, "stored");
    assertReplay(post("/plain/x", job(), header()), first);
    assertThat(onlyCall().headers("Idempotency-Key")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"K, other", "K|other", "\"K\",\"other\"", "\"\", K", "", " ", "\"\"", ",", "|"})
  void twoKeysOrAnEmptyOneAreRefused(String lines) {
    for (String path : List.of("/plain/x", "/bank/x", "/bank/minted")) {
      assertProblem(post(path, utf8(BILL), keyLines(lines)), 400, "key_invalid");
    }
    assertLedger(0, 0);
  }

  @Test
  void anEmptyKeyInTheBodyIsRefusedUnlessAnotherSourceHasOne() {
    assertProblem(post("/bank/x", utf8("{\"ref\":\"\"}"), JSON), 400, "key_invalid");
    assertProblem(post("/bank/x", utf8("ref=+"), FORM), 400, "key_invalid");
    assertAnswer(post("/bank/x", utf8("{\"ref\":\"\"}"), JSON, header()), 201, "stored");
    assertLedger(1, 1);
  }

  @Test
  void aCommaInQuotesAndASemicolonWithoutThemArePartOfTheKey() {
    for (String line : List.of("K", "\"K,1\"", "\"K,2\"", "K;n=1", "K;n=2")) {
      assertAnswer(post("/plain/x", job(), keyLines(line)), 201, "stored");
    }
    assertLedger(5, 5);
  }

  @Test
  void otherValuesThatFillATemplateToTheSameTextCollide() {
    Message first = parts("{\"a\":\"" + key + "-7\",\"b\":1}");
    Message other = parts("{\"a\":\"" + key + "\",\"b\":\"7-1\"}");

    assertProblem(other, 422, "key_reused");
    assertThat(other.text()).contains("collision");
    assertReplay(parts("{\"b\":\"1\",\"a\":\"" + key + "-7\",\"at\":2}"), first);
    assertLedger(1, 1);
  }

  @Test
  void theSameTextFromAHeaderOrAnotherTemplateIsTheSameKey() {
    Message first = parts("{\"a\":\"" + key + "\",\"b\":1}");
    Message second = gateway.post("/bank/parts", "pay-" + key + "-2", "{}");

    assertReplay(gateway.post("/bank/parts", "pay-" + key + "-1", "{}"), first);
    assertReplay(parts("{\"whole\":\"" + key + "-1\"}"), first);
    assertReplay(parts("{\"a\":\"" + key + "\",\"b\":2}"), second);
    assertLedger(2, 2);
  }

  @ParameterizedTest
  @CsvSource({"/plain/x, 0", "/bank/x, 0", "/bank/equal, 0", "/bank/x, 70000"})
  void theSameBytesUnderAnotherContentTypeAreReplayed(String path, int padding) {
    List<String> labels =
        List.of(JSON, "Content-Type: text/plain", "X-No-Type: 1", FORM, MULTIPART);
    String pad = "x".repeat(padding);
    int jobs = 0;
    for (String firstLabel : labels) {
      String ref = key + jobs;
      List<String> bodies =
          List.of(
              "{\"ref\":\"j" + ref + "\", \"pad\":\"" + pad + "\"}",
              "ref=f" + ref + "&pad=" + pad,
              PART + "\r\nm" + ref + "\r\n--b--\r\n" + pad);
      // Only multipart can be labelled so.
      for (String body : firstLabel.equals(MULTIPART) ? bodies.subList(2, 3) : bodies) {
        String header = "Idempotency-Key: " + key + jobs++;
        Message first = post(path, utf8(body), firstLabel, header);
        for (String label : body.startsWith("--") ? labels : labels.subList(0, 4)) {
          String retried = path.startsWith("/plain") ? header : "Idempotency-Key: other";
          assertReplay(post(path, utf8(body), label, retried), first);
        }
      }
    }
    assertLedger(jobs, jobs);
  }

  private void assertUnreadable(byte[] body, String... headers) {
    String[] withKey =
        Stream.concat(Stream.of(headers), Stream.of(header())).toArray(String[]::new);

    assertProblem(post("/bank/x", body, headers), 400, "body_unreadable");
    assertProblem(post("/bank/x", body, withKey), 400, "body_unreadable");
    assertLedger(0, 0);
  }

  private Message parts(String json) {
    return gateway.post("/bank/parts", null, json);
  }

  private Message post(String path, byte[] body, String... headers) {
    try (RawClient caller = RawClient.connect(gateway.proxyAddress())) {
      return caller.request("POST", path, body, headers).read();
    }
  }

  /** K stands for the test's key, and a bar starts another line. */
  private String[] keyLines(String lines) {
    return Stream.of(lines.split("\\|", -1))
        .map(line -> "Idempotency-Key: " + line.replace("K", key))
        .toArray(String[]::new);
  }

  private String header() {
    return "Idempotency-Key: " + key;
  }

  private byte[] job() {
    return utf8("{\"ref\":\"" + key + "\",\"amount\":1}");
  }

  private Message onlyCall() {
    assertLedger(1, 1);
    return provider.calls().get(0);
  }

  private static String signed(byte[] body) throws Exception {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(utf8("secret"), "HmacSHA256"));
    return "X-Hub-Signature-256: sha256=" + HexFormat.of().formatHex(mac.doFinal(body));
  }

  private static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }
}
