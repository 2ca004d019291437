// The card of a run that waits for a person.

import { Composer } from "./composer.js";
import { button, h } from "./dom.js";
import { planSteps } from "./progress.js";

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
  const call = ({ tool, args }) => h("li", {}, h("code", {}, `${tool} ${JSON.stringify(args)}`));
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
