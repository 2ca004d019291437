// The list of the user's runs.

import { button, fill, h, hasFocus } from "./dom.js";
import { statusBadge, when } from "./wording.js";

const PAGE = 20;
const MOST = 200;
const RUNNING_PAUSE = 5_000;

export class History {
  element = h("nav.history", { id: "history", "aria-label": "History" });
  #entries = [];
  #limit = PAGE;
  #asked = 0;
  #current = null;
  #failed = false;
  #timer;

  constructor(session) {
    this.session = session;
    // An approver's list also holds the plans of others, which come while they look elsewhere.
    addEventListener("focus", () => this.refresh(), { signal: session.signal });
  }

  /** Throws nothing: a list that is out of date must not get in the way of the open run. */
  async refresh() {
    const { client, signal } = this.session;
    const turn = ++this.#asked;
    const entries = await client.json(`runs?limit=${this.#limit}`, { signal }).catch(() => null);
    if (turn !== this.#asked || signal.aborted) return;
    this.#failed = !entries;
    this.#entries = entries ?? this.#entries;
    this.#draw();
  }

  /** The open run tells of its own changes. Other runs that are going on have to be asked after. */
  #watch() {
    clearTimeout(this.#timer);
    const unseen = ({ run_id, status }) => status === "running" && run_id !== this.#current;
    if (this.#entries.some(unseen)) this.#timer = setTimeout(() => this.refresh(), RUNNING_PAUSE);
  }

  set current(id) {
    this.#current = id;
    this.#watch();
    for (const entry of this.element.querySelectorAll(".entry")) entry.ariaCurrent = entry.value === id ? "true" : null;
  }

  #draw() {
    const buttons = () => [...this.element.querySelectorAll("button")];
    const focused = hasFocus(this.element) && this.element.getRootNode().activeElement;
    const place = buttons().indexOf(focused);
    const more = () => {
      this.#limit += PAGE;
      this.refresh();
    };
    fill(
      this.element,
      h("h2", {}, "History"),
      h("ul", {}, this.#entries.map((entry) => h("li", {}, this.#entry(entry)))),
      this.#failed && h("p", {}, "The history could not be loaded. ", button("Reload", () => this.refresh(), "quiet")),
      !this.#failed && !this.#entries.length && h("p", {}, "Your questions will appear here."),
      this.#entries.length >= this.#limit && this.#limit < MOST && button("Show more", more, "quiet"),
    );
    this.current = this.#current;
    if (focused) (buttons().find(({ value }) => value && value === focused.value) ?? buttons()[place])?.focus();
  }

  #entry({ run_id, question, status, created, user }) {
    return h(
      "button.entry",
      { type: "button", value: run_id, onclick: () => this.session.open(run_id) },
      h("span.asked", {}, question),
      user && user !== this.session.user && h("span.meta", {}, `Asked by ${user}`),
      h("span.meta", {}, statusBadge(status), when(created)),
    );
  }
}
