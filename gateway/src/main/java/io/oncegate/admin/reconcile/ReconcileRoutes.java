package io.oncegate.admin.reconcile;

import io.oncegate.admin.http.Router;
import io.oncegate.admin.http.Workers;
import io.oncegate.config.Config;
import io.oncegate.config.Role;
import io.oncegate.operator.OperatorService;
import java.util.function.Supplier;

/** The routes that compare a statement with the records. */
public final class ReconcileRoutes {
  private ReconcileRoutes() {}

  public static void addTo(
      Router router, Workers workers, OperatorService operators, Supplier<Config> config) {
    StatementCalls calls = new StatementCalls(operators.reader(), config);
    router.addUpload("/api/reconcile/columns", Role.VIEWER, workers.answering(calls::columns));
    router.addUpload("/api/reconcile/plan", Role.VIEWER, workers.answering(calls::plan));
  }
}
