package io.oncegate.admin.reconcile;

import io.oncegate.admin.http.AdminProblem;
import io.oncegate.admin.http.Endpoint.Input;
import io.oncegate.admin.http.Fields;
import io.oncegate.admin.http.Json;
import io.oncegate.config.Config;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Response;
import io.oncegate.operator.RecordReader;
import io.oncegate.reconcile.PlanException;
import io.oncegate.reconcile.PlanJson;
import io.oncegate.reconcile.PlanLimits;
import io.oncegate.reconcile.Planner;
import io.oncegate.reconcile.ReconcileRules;
import io.oncegate.reconcile.StatementPlan;
import io.oncegate.statement.StatementException;
import io.oncegate.statement.StatementReader;
import io.oncegate.statement.StatementRow;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers the calls that upload a statement. They share the heap and the cores with live traffic,
 * so the limits are far below those of the command.
 */
final class StatementCalls {
  private static final int PREVIEW_ROWS = 5;
  private static final PlanLimits LIMITS =
      new PlanLimits(
          10_000, 6_000_000, 10_000, "Use `oncegate records reconcile`, which has room for more.");

  private interface StatementWork {
    Response run() throws IOException;
  }

  private final RecordReader reader;
  private final Supplier<Config> config;
  private final Semaphore planning = new Semaphore(1);

  StatementCalls(RecordReader reader, Supplier<Config> config) {
    this.reader = reader;
    this.config = config;
  }

  Response columns(Input call) {
    Fields fields = Fields.ofBody(call, "file", "encoding");
    return answer(() -> preview(StatementFields.open(fields, List.of())));
  }

  Response plan(Input call) {
    if (!planning.tryAcquire()) {
      throw AdminProblem.OVERLOADED.because("Another statement is being planned. Try again.");
    }
    try {
      return answer(() -> plan(StatementFields.ofPlan(call)));
    } finally {
      planning.release();
    }
  }

  private static Response preview(StatementReader statement) throws IOException {
    ObjectNode json = Json.object().put("header_line", statement.headerLine());
    statement.columns().forEach(json.putArray("columns")::add);
    ArrayNode rows = json.putArray("rows");
    while (rows.size() < PREVIEW_ROWS) {
      StatementRow row = statement.next();
      if (row == null) {
        break;
      }
      if (row.shape() != StatementRow.Shape.REMARK) {
        row.cells().subList(0, statement.columns().size()).forEach(rows.addArray()::add);
      }
    }
    return Json.ok(json);
  }

  private Response plan(Fields fields) throws IOException {
    String upstream =
        fields.text("upstream").orElseThrow(() -> Fields.invalid("upstream", "given"));
    ReconcileRules rules = new ReconcileRules(StatementFields.options(fields));
    StatementPlan plan =
        Planner.plan(
            rules,
            StatementFields.open(fields, rules.columns()),
            StatementFields.savedAt(fields),
            new StoredRecords(reader, upstream, config.get()),
            LIMITS);
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (JsonGenerator json = JsonMapper.shared().createGenerator(body)) {
      PlanJson.write(plan, upstream, json);
    }
    return new Response(
        200, Headers.of("Content-Type", "application/json"), Bytes.wrap(body.toByteArray()));
  }

  private static Response answer(StatementWork work) {
    try {
      return work.run();
    } catch (StatementException e) {
      throw AdminProblem.BAD_REQUEST.because(String.valueOf(e.getMessage()));
    } catch (PlanException e) {
      throw (e.isTooLarge() ? AdminProblem.TOO_LARGE : AdminProblem.BAD_REQUEST)
          .because(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
