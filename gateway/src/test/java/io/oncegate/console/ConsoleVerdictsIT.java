package io.oncegate.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Browser;
import io.oncegate.testing.Message;
import io.oncegate.testing.ProviderBehavior;
import io.oncegate.testing.Script;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** An operator gives verdicts on a record's own page, or sees that the worker needs none. */
class ConsoleVerdictsIT extends ConsoleDesk {
  private static final Script DOWN = Script.respond(503, "{}");

  @Test
  void aRecordThatWasSentAgainWhileTheOperatorWasAwayIsNotReleased() {
    hold("bank", "away-1", Script.drop());
    openRecord("bank", "away-1");
    gateway.release("bank", "away-1");
    hold("bank", "away-1", Script.actThenClose());
    browser.see(".timeline", "Released", "Answer lost");
    browser.see(".decision", "has changed");

    // As if the operator had watched the list of requests in flight for a long time.
    browser.evaluate(
        """
        import('./console/seen.js').then(({noteSeen}) => noteSeen(
            Array.from({length: 20000}, (_, id) => ({id, revision: 1, state: 'in_flight'}))))""");
    browser.reload();
    browser.click("#release");
    confirm("Not on the statement");
    browser.see("dialog .changes:focus", "has changed", "Released", "on-call", "Answer lost");
    assertThat(send("bank", "away-1").status()).isEqualTo(504);
    assertThat(provider.calls()).hasSize(2);
  }

  @Test
  void undoingAColleaguesVerdictDoesNotCountAsSeeingTheAttemptBeforeIt() {
    hold("bank", "undone-7", Script.drop());
    openRecord("bank", "undone-7");
    gateway.release("bank", "undone-7");
    hold("bank", "undone-7", Script.actThenClose());
    gateway.resolve("bank", "undone-7", 500, "");
    browser.click(".columns a[href^='#/audit']");
    browser.click("[name=undo]");
    browser.see("dialog", "1 record will be reopened", "700 EUR");
    confirm("Not its answer");
    browser.click("#close-batch");

    openRecord("bank", "undone-7");
    browser.click("#release");
    confirm("Not on the statement");
    browser.see("dialog .changes:focus", "Released", "Answer lost", "Resolved", "Reopened");
    assertThat(send("bank", "undone-7").status()).isEqualTo(504);
    assertThat(provider.effects()).hasSize(1);
  }

  @Test
  void anEnterThatIsHeldDownDoesNotSubmitTheDraftOfTheFormThatItOpened() {
    hold("bank", "held-1", Script.actThenClose());
    openRecord("bank", "held-1");
    browser.click("#release");
    browser.press("Perhaps", Keys.ESCAPE);
    browser.see("#release:focus");
    browser.holdEnter();
    browser.see("dialog .primary:not([aria-disabled])", "Release");
    assertThat(browser.value("[name=reason]")).isEqualTo("Perhaps");
    assertThat(send("bank", "held-1").status()).isEqualTo(504);
  }

  @Test
  void aConflictShowsWhatChangedKeepsTheTypingAndGoesOn() {
    hold("bank", "conflict-1", Script.drop());
    openRecord("bank", "conflict-1");
    browser.click("#resolve");
    browser.fill("[name=status]", "201");
    browser.fill("[name=body]", "{\"id\": \"pay_7\"}");
    gateway.release("bank", "conflict-1");
    hold("bank", "conflict-1", Script.actThenClose());
    confirm("On the statement");
    browser.see("dialog .changes:focus", "has changed", "Released", "Answer lost");
    browser.inspect("conflict");

    browser.press(Keys.ESCAPE);
    browser.click("#resolve");
    assertThat(browser.value("[name=reason]")).isEqualTo("On the statement");
    browser.click("#go-on");

    // Going on takes only the steps that were shown, and works without reopening the form too.
    gateway.release("bank", "conflict-1");
    hold("bank", "conflict-1", Script.drop());
    browser.click("dialog .primary");
    browser.see("dialog .changes:focus", "has changed");
    browser.click("#go-on");
    browser.click("dialog .primary");
    browser.see(".summary", "Completed");
    Message retry = send("bank", "conflict-1");
    assertThat(retry.status()).isEqualTo(201);
    assertThat(retry.text()).isEqualTo("{\"id\": \"pay_7\"}");
    assertThat(provider.effects()).hasSize(1);
  }

  @Test
  void anOperatorsAnswerIsNotTheProvidersAndCanBeTakenBack() {
    hold("bank", "mine-120", Script.actThenRespond(502, "{\"error\": \"bad gateway\"}"));
    gateway.resolve("bank", "mine-120", 201, "{}");
    open("#/records?key=mine-120");
    browser.see("td.answer", "201", "by an operator");
    browser.click("td a");
    browser.see("#verdict", "Resolved by on-call", "on the statement");
    browser.see(
        ".columns", "POST /accounts/{account}/payments", "12000", "Answer given by an operator");
    browser.inspect("resolved");

    browser.click("#reopen");
    confirm("That was another payment");
    browser.see(".timeline", "Resolved", "Undone", "Reopened", "on-call", "another payment");
    browser.click(".back");
    browser.see("td.answer", "502", "from the provider");
    assertThat(browser.text("td.state")).isEqualTo("Unknown\nNeeds a person");
    assertThat(send("bank", "mine-120").status()).isEqualTo(502);
    assertThat(provider.calls()).hasSize(1);
  }

  @Test
  void anEarlyReleaseIsRefusedWithOneDeadlineInOneZone() {
    hold("payroll", "early-1", Script.actThenClose());
    String deadline =
        DateTimeFormatter.ofPattern("HH:mm:ss O", Locale.ROOT)
            .withZone(Browser.ZONE)
            .format(
                Instant.parse(
                    gateway.record("payroll", "early-1").get("release_after").asString()));
    openRecord("payroll", "early-1");
    browser.see(".decision", deadline);
    browser.click("#release");
    confirm("Not on the statement");

    browser.see("dialog .warn", deadline);
    browser.see("dialog .bad", "may still act", deadline);
    assertThat(browser.text("body")).doesNotContainPattern("\\d\\dT\\d\\d:|UTC");

    open("#/records");
    browser.click("tbody input");
    browser.click("#bulk-release");
    browser.see("dialog", "1 record will be refused", "may still act", deadline);
    assertThat(browser.text("body")).doesNotContainPattern("\\d\\dT\\d\\d:|UTC");
    assertThat(send("payroll", "early-1").status()).isEqualTo(504);
    assertThat(provider.calls()).hasSize(1);
  }

  @Test
  void aSuccessIsClearedOnlyWithATick() {
    hold("bank", "returned-1", Script.actThenClose());
    gateway.resolve("bank", "returned-1", 201, "{}");
    openRecord("bank", "returned-1");
    browser.click("#clear");
    browser.see("dialog", "will act a second time");
    confirm("The payment came back");
    browser.see("[name=succeeded]:focus");
    assertThat(send("bank", "returned-1").status()).isEqualTo(201);
    assertThat(provider.effects()).hasSize(1);

    browser.press(Keys.SPACE, Keys.ENTER);
    browser.see("#verdict", "Cleared by on-call", "The payment came back");
    assertThat(send("bank", "returned-1").status()).isEqualTo(201);
    assertThat(provider.effects()).hasSize(2);
  }

  @Test
  void aRecordSettlesByResendUnderAnOpenFormWhichKeepsItsTyping() {
    addWorkersUpstreams();
    provider.behaveAs(ProviderBehavior.bank()).always(DOWN);
    hold("bank", "manual-1", Script.drop());
    hold("small", "large-1", Script.drop());
    hold("wallet", "resent-1", Script.actThenClose());
    open("#/records?state=open");
    browser.see(row("bank", "manual-1"), "Needs a person");
    browser.see(row("small", "large-1"), "Needs a person");
    browser.see(row("wallet", "resent-1"), "Unknown", "Resend");
    browser.inspect("worker-list");
    browser.click("#nav-overview");
    browser.see("#total-unknown", "1 with the worker");
    browser.inspect("worker-overview");

    openRecord("small", "large-1");
    browser.see("#worker", "cannot settle", "limits.kept_request");
    browser.see(".decision", "Did the provider act?");
    openRecord("wallet", "resent-1");
    browser.see("#worker", "The worker is settling this", "It has made", "Resend");
    browser.see(".timeline", "Worker", "times in a row", "Answered · 503");
    assertThat(browser.text(".decision")).contains("Nothing to do yet").doesNotContain("check");
    browser.inspect("worker-record");
    browser.click("#release");
    browser.fill("[name=reason]", "Half a thou");
    provider.always(Script.answer());

    browser.see("dialog .changes", "The worker has settled this record", "Answered · 201");
    browser.press("ght");
    assertThat(browser.value("[name=reason]")).isEqualTo("Half a thought");
    browser.inspect("worker-form");
    browser.press(Keys.ESCAPE);
    browser.see("#worker", "Settled by the worker");
    browser.see(".timeline", "Resent with the same key", "Worker", "Answered · 201", "Worker");
    assertThat(browser.text("main")).doesNotContain("operator", "check the provider");
    assertThat(provider.effects()).hasSize(1);
  }

  @Test
  void aReleaseByTheWorkersLookupIsNobodysVerdictAndLeavesTheKeyboardOnThePage() {
    addWorkersUpstreams();
    provider.always(DOWN);
    hold("courier", "absent-1", Script.drop());
    openRecord("courier", "absent-1");
    browser.see("#worker", "asks the provider", "Lookup");
    browser.tabTo("#release");
    provider.always(Script.respond(404, "{}"));

    browser.see("#worker", "Settled by the worker", "did not act", "its caller must");
    browser.see("h1:focus");
    browser.see(".summary", "Released");
    browser.see(".timeline", "Not found by lookup", "Worker");
    assertThat(browser.count(".decision[hidden]")).isOne();
    assertThat(provider.calls("POST")).hasSize(1);
  }

  @Test
  void anAbsenceThatTheRouteHoldsIsLeftToTheOperator() {
    addWorkersUpstreams();
    provider.always(Script.respond(404, "{}"));
    hold("careful", "absent-2", Script.drop());
    openRecord("careful", "absent-2");
    browser.see("#worker", "found nothing", "left to you", "Lookup");
    browser.click("#release");
    browser.see("dialog", "The worker stops for good");
    confirm("The courier confirms it");

    browser.see("#verdict", "Released by on-call");
    assertThat(browser.count("#worker")).isZero();
    assertThat(provider.calls("POST")).hasSize(1);
  }

  @Test
  void aWorkerThatIsLateOrLongWithoutAResultNoLongerKeepsTheOperatorAway() {
    open("#/");
    // Records of such an age, which the page reckons by the store's clock and not by its own.
    String card =
        """
        Promise.all([import('./console/record-worker.js'), import('./console/worker.js')]).then(
            ([{workerCard}, {isInHand}]) => {
              const since = '2020-01-01T00:00:00Z';
              const record = {
                state: 'unknown', first_claimed_at: since, unknown_since: since, age_seconds: %d,
                background: {next: {step: 'lookup', at: '2020-01-01T%s:00Z'}}};
              return `${isInHand(record)} ${workerCard(record).textContent}`;
            })""";

    assertThat(browser.evaluate(card.formatted(50, "00:01")))
        .containsSubsequence("true", "is settling", "Lookup in 10 s");
    assertThat(browser.evaluate(card.formatted(180, "00:01")))
        .containsSubsequence("false", "held up", "Lookup 2 min late");
    assertThat(browser.evaluate(card.formatted(3600, "01:15")))
        .containsSubsequence("false", "no result yet", "Lookup in 15 min");
  }

  private static void addWorkersUpstreams() {
    reload(
        """
        wallet: &wallet {url: "%1$s", on_unknown: resend, provider_window: 24h, background: {resend_for: 1h}}
          small: {<<: *wallet, limits: {kept_request: 8B}}
          courier: &courier
            url: "%1$s"
            on_unknown: lookup
            background: true
            lookup: &lookup {request: "GET /shipments/{key}", found: {status: 200}, absent: {status: 404}}
          careful: {<<: *courier, lookup: {<<: *lookup, on_absent: hold}}
        """
            .formatted(provider.url()));
  }
}
