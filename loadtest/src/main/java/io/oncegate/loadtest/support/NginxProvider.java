package io.oncegate.loadtest.support;

import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The provider: one nginx worker, against whose count of requests every pass is checked. */
public final class NginxProvider implements AutoCloseable {
  public static final int SMALL_BYTES = 300;
  public static final int LARGE_BYTES = 64 << 10;
  private static final String ID = "$request_id";
  private static final int ID_BYTES = 32;

  private final int port = Ports.free();
  private final int tlsPort = Ports.free();
  private final Path cert;
  private final ChildProcess nginx;
  private long ownRequests;

  /**
   * What {@code /bank/transfers} has received and done.
   *
   * @param done different transfers
   * @param twice actions that repeated one of those
   */
  public record TransferLedger(long calls, long done, long twice) {}

  public NginxProvider(Checkout checkout, TempFolder folder) {
    cert = folder.resolve("provider/cert.pem");
    Path key = folder.resolve("provider/key.pem");
    Programs.run(
        folder,
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-days",
        "2",
        "-subj",
        "/CN=localhost",
        "-addext",
        "subjectAltName=DNS:localhost,IP:" + Ports.HOST,
        "-keyout",
        key.toString(),
        "-out",
        cert.toString());
    Map<String, Object> values =
        Map.of(
            "tls_port",
            tlsPort,
            "cert",
            cert,
            "key",
            key,
            "answer",
            answer(),
            "small_bytes",
            SMALL_BYTES,
            "large_bytes",
            LARGE_BYTES);
    nginx = Nginx.start(checkout, folder, "provider", 1, port, values);
  }

  private static String answer() {
    String head =
        "{\"id\":\""
            + ID
            + "\",\"status\":\"accepted\",\"amount\":12500,\"currency\":\"EUR\",\"note\":\"";
    String tail = "\"}";
    return head
        + "x".repeat(SMALL_BYTES - (head.length() - ID.length() + ID_BYTES) - tail.length())
        + tail;
  }

  public int port() {
    return port;
  }

  public int tlsPort() {
    return tlsPort;
  }

  public Path cert() {
    return cert;
  }

  /** The calls received so far. */
  public long calls() {
    String status = ask("/status");
    return Long.parseLong(Texts.find("^ \\d+ \\d+ (\\d+)", status)) - ownRequests;
  }

  /** Ends the outage in which {@code /bank/transfers} starts. */
  public void recoverTransfers() {
    ask("/transfers?recover");
  }

  public TransferLedger transfers() {
    String ledger = ask("/transfers");
    ToLongFunction<String> count =
        name -> Long.parseLong(Texts.find("^" + name + " (\\d+)", ledger));
    return new TransferLedger(
        count.applyAsLong("calls"), count.applyAsLong("done"), count.applyAsLong("twice"));
  }

  private String ask(String target) {
    ownRequests++;
    return Texts.get(URI.create("http://" + Ports.HOST + ":" + port + target)).body();
  }

  @Override
  public void close() {
    nginx.close();
  }
}
