// A chat-completions server on the loopback interface, which plays back the replies that a test gives it.
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";

import { test as base } from "./builds.js";

export const USAGE = { prompt_tokens: 1000, completion_tokens: 100 };

/** A reply is a model's text, `{ status, headers, body }`, or a function that gets the response itself. The last one repeats. */
function respond(reply, response) {
  if (typeof reply === "function") return reply(response);
  const { status = 200, headers = {}, body } = typeof reply === "string" ? completion(reply) : reply;
  response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
}

export const completion = (content, finish_reason = "stop") => ({ body: { choices: [{ message: { role: "assistant", content }, finish_reason }], usage: USAGE } });

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  serve: async ({}, use) => {
    const servers = [];
    await use(async (...replies) => {
      const requests = [];
      const server = http.createServer(async (request, response) => {
        requests.push({ url: request.url, headers: request.headers, ...(await json(request)) });
        respond(replies[Math.min(requests.length, replies.length) - 1], response);
      });
      servers.push(server.listen(0, "127.0.0.1"));
      await once(server, "listening");
      return { endpoint: `http://127.0.0.1:${server.address().port}/v1`, requests };
    });
    for (const server of servers) server.close().closeAllConnections();
  },
});
