// Following one run until it ends, through cut streams and outages. EventSource cannot send a token, so this uses fetch.

import { ApiError, runPath, unreachable } from "./client.js";

const FIRST_PAUSE = 300;
const LONGEST_PAUSE = 15_000;
const WAITING_PAUSE = 4_000;
// Several heartbeats. A connection that died without closing is silent for ever.
const LONGEST_SILENCE = 60_000;

/** `onRun` hears each state of the run, `onEvent` each event once, and `onTrouble` an outage, then null at its end. */
export class Follower {
  #lastId = null;

  constructor(client, id, listeners) {
    Object.assign(this, { client, id }, listeners);
  }

  async follow(signal) {
    let failures = 0;
    let readAt = null;
    while (true) {
      const [lastId, started] = [this.#lastId, Date.now()];
      let retryAfter = 0;
      try {
        const run = await this.client.json(runPath(this.id), { signal });
        await this.onRun(run, signal);
        const standing = `${run.status} ${run.plan?.plan_id}`;
        const finished = (run.status === "running" || standing !== readAt) && (await this.#read(signal));
        readAt = standing;
        this.onTrouble(null);
        if (run.status === "waiting" || run.status === "interrupted") {
          await pause(WAITING_PAUSE, signal); // Somebody else may decide, or the server may take the run up again.
          failures = 0;
          continue;
        }
        if (run.status !== "running") return;
        if (finished) {
          failures = 0;
          continue;
        }
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof ApiError && error.passing)) throw error;
        this.onTrouble(error);
        retryAfter = error.retryAfter * 1000;
      }
      if (lastId !== this.#lastId || Date.now() - started > LONGEST_PAUSE) failures = 0;
      const backOff = Math.min(FIRST_PAUSE * 2 ** failures++, LONGEST_PAUSE) * (0.75 + Math.random() / 2);
      await pause(Math.max(backOff, retryAfter), signal);
    }
  }

  /** Whether the stream ended with a new `finished` event. */
  async #read(signal) {
    const silence = new AbortController();
    let timer, last;
    const heard = () => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), LONGEST_SILENCE);
    };
    try {
      heard();
      const response = await this.client.request(runPath(this.id, "/events"), {
        headers: { Accept: "text/event-stream", ...(this.#lastId && { "Last-Event-ID": this.#lastId }) },
        signal: AbortSignal.any([signal, silence.signal]),
      });
      this.onTrouble(null);
      for await (const { id, data } of messages(response.body, heard)) {
        last = JSON.parse(data);
        this.#lastId = id ?? this.#lastId;
        this.onEvent(last);
      }
      return last?.kind === "finished";
    } catch (error) {
      throw error instanceof ApiError ? error : unreachable();
    } finally {
      clearTimeout(timer);
      silence.abort();
    }
  }
}

/** The server-sent events of a body. One that the connection cut short is dropped, and comes again. */
async function* messages(body, heard) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, id, data] = ["", undefined, []];
  while (reader) {
    const { done, value } = await reader.read();
    if (done) return;
    heard();
    const lines = (rest + value).split(/\r?\n/);
    rest = lines.pop();
    for (const line of lines) {
      const [, field, text] = /^([^:]*):? ?(.*)$/s.exec(line);
      if (field === "id") id = text;
      if (field === "data") data.push(text);
      if (line === "" && data.length) yield { id, data: data.splice(0).join("\n") };
    }
  }
}

/** Ends early when the network is back. */
async function pause(milliseconds, signal) {
  signal.throwIfAborted();
  const over = new AbortController();
  await new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    addEventListener("online", resolve, { signal: over.signal });
    signal.addEventListener("abort", resolve, { signal: over.signal });
  });
  over.abort();
  signal.throwIfAborted();
}
