// The plan and the steps of a run, as its events tell them.

import { fill, h } from "./dom.js";
import { statusName } from "./wording.js";

export const planSteps = (steps) => [
  h("h3", {}, "Plan ", h("span.label", {}, "unverified: written by a model")),
  h("ol", {}, steps.map((step) => h("li", {}, step))),
];

export class Progress {
  #summary = h("summary", {}, "Progress");
  #plan = h("div.plan");
  #steps = h("ol.steps");
  #status = null;
  element = h("details.progress", {}, this.#summary, this.#plan, this.#steps);

  add({ kind, message, data }) {
    if (kind === "plan" && data.steps) fill(this.#plan, planSteps(data.steps));
    this.#steps.append(h("li", { "data-kind": kind }, kind === "finished" ? statusName(message) : message));
  }

  /** It is open while the run goes on, and then makes room for the report. */
  set status(status) {
    if (status === this.#status) return;
    this.#status = this.element.dataset.status = status;
    this.element.open = status === "running";
    this.#summary.textContent = status === "running" ? "Working on it" : "Plan and steps";
  }
}
