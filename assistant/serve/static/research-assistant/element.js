// <research-assistant>: its attributes, its life on the page, and signing in.

import { Client } from "./client.js";
import { button, fill, h } from "./dom.js";
import { skeleton } from "./run-view.js";
import { Session } from "./session.js";
import { problem } from "./wording.js";

const SERVED_FROM = new URL("..", import.meta.url).href;

/** A constructed sheet needs nothing from the portal's `style-src`, and all elements share it. */
async function stylesheet(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`<research-assistant> could not load ${response.url}`);
  return new CSSStyleSheet().replace(await response.text());
}

const SHEETS = await Promise.all(["report.css", "element.css"].map(stylesheet));

class ResearchAssistant extends HTMLElement {
  static observedAttributes = ["api", "run"];
  #frame = h("div.frame");
  #getToken = null;
  #life = null;
  #session = null;
  #drafts = new Map();

  constructor() {
    super();
    this.attachShadow({ mode: "open" }).append(this.#frame);
    this.shadowRoot.adoptedStyleSheets = SHEETS;
  }

  /** `({refresh}) => token`, or a promise of one. It is asked before each request, and with `refresh` after a 401. */
  get getToken() {
    return this.#getToken;
  }

  set getToken(callback) {
    this.#getToken = callback;
    if (this.#life) this.reload();
  }

  /** The ID of the open run, or null. */
  get run() {
    return this.getAttribute("run") || null;
  }

  set run(id) {
    if (id) this.setAttribute("run", id);
    else this.removeAttribute("run");
  }

  connectedCallback() {
    // What the portal set before this script arrived hides the setters.
    for (const name of ["getToken", "run"].filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      delete this[name];
      this[name] = value;
    }
    this.reload();
  }

  disconnectedCallback() {
    this.#life?.abort();
    this.#life = this.#session = null;
  }

  attributeChangedCallback(name, before, now) {
    if (!this.#life || before === now) return;
    if (name === "run") this.#session?.show(this.run);
    else this.reload();
  }

  /** Starts again, as after a change of user. */
  async reload() {
    if (!this.isConnected) return;
    this.#life?.abort();
    const { signal } = (this.#life = new AbortController());
    const hadFocus = this.matches(":focus-within");
    this.#session = null;
    fill(this.#frame, h("div.blank", {}, skeleton()));
    await null; // A portal that has just added the element may be about to give it `getToken`.
    try {
      signal.throwIfAborted();
      const api = new URL((this.getAttribute("api") ?? SERVED_FROM).replace(/\/?$/, "/"), document.baseURI);
      const client = new Client(api, this.#getToken, () => signal.aborted || this.#askToSignIn());
      const { user } = await client.json("me", { signal });
      const linkTo = (id) => this.#linkTo(id, api);
      // What a user has typed outlasts a new sign-in, and is not shown to the next user.
      const drafts = this.#drafts.get(user) ?? new Map();
      this.#drafts = new Map([[user, drafts]]);
      this.#session = new Session({ client, user, signal, drafts, linkTo, onOpen: (id) => this.#opened(id) });
      fill(this.#frame, this.#session.element);
      this.#session.show(this.run);
      if (hadFocus) this.#session.open(this.run);
    } catch (error) {
      if (signal.aborted) return;
      fill(this.#frame, h("div.blank", {}, problem(error, () => this.reload())));
      if (hadFocus) this.#frame.querySelector("button").focus();
      addEventListener("online", () => this.reload(), { signal });
    }
  }

  #askToSignIn() {
    const advice = h("p", {}, "Your session has ended, or you are not signed in. Sign in, then try again.");
    const slot = h("slot", { name: "sign-in" }, advice, button("Try again", () => this.reload(), "primary"));
    const hadFocus = this.matches(":focus-within");
    this.#life.abort();
    this.#session = null;
    fill(this.#frame, h("div.blank", {}, h("h2", { role: "alert" }, "Sign in to continue"), slot));
    if (hadFocus) slot.querySelector("button").focus();
    this.#tell("sign-in-needed");
  }

  #opened(run) {
    this.run = run;
    this.#tell("run-change", { run });
  }

  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }

  #linkTo(id, api) {
    const pattern = this.getAttribute("share-url") ?? `${api}#run={run}`;
    return new URL(pattern.replace("{run}", encodeURIComponent(id)), document.baseURI).href;
  }
}

if (!customElements.get("research-assistant")) customElements.define("research-assistant", ResearchAssistant);
