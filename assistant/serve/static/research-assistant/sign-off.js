// The card of a run that waits for a person.

import { Composer } from "./composer.js";
import { button, h } from "./dom.js";
import { planSteps } from "./progress.js";

const UNSEEN = /(?![ \n])[\p{C}\p{Z}]/gu;

/** A program keeps its lines and its indents, and what cannot be seen is written as an escape. */
function call({ tool, args }) {
  const visible = (text) => text.replace(UNSEEN, (found) => `\\u{${found.codePointAt(0).toString(16)}}`);
  const isProgram = ([, value]) => typeof value === "string" && value.includes("\n");
  const rest = Object.entries(args).filter((entry) => !isProgram(entry));
  const head = rest.length > 0 ? `${tool} ${JSON.stringify(Object.fromEntries(rest))}` : tool;
  const program = ([name, text]) => [h("div", {}, visible(`${name}:`)), h("pre", {}, visible(text))];
  return h("li", {}, h("code", {}, visible(head)), Object.entries(args).filter(isProgram).flatMap(program));
}

/** `act(name, body)` reports its own errors, and `post` throws them. Both name the plan that is shown here. */
export function signOff({ run_id, plan, may }, { act, post, drafts }) {
  const { plan_id, reason, steps, calls } = plan;
  const revision = new Composer({
    label: "What should change in the plan?",
    placeholder: "What should change in the plan?",
    action: "Send revision",
    offerReview: false,
    drafts,
    key: `revision ${run_id}`,
    send: (text) => post("revise", { text, plan_id }),
  });
  const revise = button("Revise", () => {
    revision.element.hidden = !revision.element.hidden;
    revise.ariaExpanded = !revision.element.hidden;
    revision.field.focus();
  });
  revision.element.hidden = true;
  revise.ariaExpanded = false;
  const mine = may.includes("approve");
  return h(
    "section.sign-off",
    { "aria-label": "Sign-off" },
    h("p", {}, h("b", {}, mine ? "Approve this plan to go on. " : "An approver must sign this off. "), reason),
    h("div.plan", {}, planSteps(steps), calls.length > 0 && [h("h3", {}, "Calls"), h("ol", {}, calls.map(call))]),
    h(
      "div.buttons",
      {},
      mine && button("Approve", () => act("approve", { plan_id }), "primary"),
      may.includes("revise") && revise,
      may.includes("cancel") && button("Cancel run", () => act("cancel")),
    ),
    revision.element,
  );
}
