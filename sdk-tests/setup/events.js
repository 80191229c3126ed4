import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";

// `records` is a Map here. With a database, compare and write in one statement.
export function receiver(secret, records) {
  const webhook = new Webhook(secret);
  return createServer(async (request, response) => {
    let event;
    try {
      event = webhook.verify(await buffer(request), request.headers);
    } catch {
      return response.writeHead(401).end();
    }
    const { timestamp, data } = event;
    const known = records.get(data.id);
    // A repeat, or an event that a later one has overtaken, changes nothing.
    if (!known || timestamp > known.timestamp) {
      records.set(data.id, { timestamp, key: data.key, state: data.state, status: data.status });
    }
    response.writeHead(204).end();
  });
}
