// Requests to the API, with the portal's cookie or token.

/** `status` is 0 when no answer came. */
export class ApiError extends Error {
  constructor(status, message, retryAfter = 0) {
    super(message);
    Object.assign(this, { status, retryAfter });
  }

  /** Whether the same request may work later. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export const unreachable = () => new ApiError(0, "Check your connection, then try again.");

export function runPath(id, rest = "") {
  // An ID can come from a link, and no encoding keeps dots from climbing to another route.
  if (/^\.+$/.test(id)) throw new ApiError(404, "There is no such run.");
  return `runs/${encodeURIComponent(id)}${rest}`;
}

export class Client {
  #getToken;
  #onRefused;

  constructor(base, getToken, onRefused) {
    this.base = base;
    this.#getToken = getToken;
    this.#onRefused = onRefused;
  }

  async request(path, options = {}) {
    let response = await this.#send(path, options, false);
    if (response.status === 401 && this.#getToken) response = await this.#send(path, options, true);
    if (response.ok) return response;
    const detail = (await response.json().catch(() => null))?.detail;
    options.signal?.throwIfAborted();
    if (response.status === 401) this.#onRefused();
    const message = typeof detail === "string" ? detail : `The server answered with status ${response.status}.`;
    throw new ApiError(response.status, message, Number(response.headers.get("Retry-After")) || 0);
  }

  async text(path, options = {}) {
    const text = await (await this.request(path, options)).text().catch(() => null);
    options.signal?.throwIfAborted();
    if (text === null) throw unreachable();
    return text;
  }

  async json(path, options) {
    const text = await this.text(path, options);
    try {
      return text ? JSON.parse(text) : null;
    } catch {
      throw new ApiError(502, "The answer did not come from the research assistant. A sign-in page may be in the way.");
    }
  }

  async #send(path, { method = "GET", body, headers, signal }, refresh) {
    const all = new Headers(headers);
    if (method !== "GET") all.set("Content-Type", "application/json");
    try {
      const token = await this.#getToken?.({ refresh });
      if (token) all.set("Authorization", `Bearer ${token}`);
    } catch {
      return new Response(null, { status: 401 }); // The portal has no token to give.
    }
    try {
      return await fetch(new URL(path, this.base), {
        method,
        headers: all,
        body: body && JSON.stringify(body),
        credentials: this.#getToken ? "same-origin" : "include",
        cache: "no-store",
        signal,
      });
    } catch {
      signal?.throwIfAborted();
      throw unreachable();
    }
  }
}
