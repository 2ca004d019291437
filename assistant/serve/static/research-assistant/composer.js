// The box for a question, a follow-up or a revision. What was typed stays until the server has taken it.

import { fill, h, whileBusy } from "./dom.js";
import { problem } from "./wording.js";

export class Composer {
  /** `send(text, reviewPlan)` throws when the server refuses. `drafts` keeps the text under `key` while the box is gone. */
  constructor({ label, placeholder, action, offerReview = true, drafts, key, send }) {
    const review = h("input", { type: "checkbox" });
    const trouble = h("div");
    const submit = async () => {
      const text = this.field.value.trim();
      if (!text) return this.field.focus();
      fill(trouble);
      try {
        await send(text, review.checked);
        this.field.value = "";
        drafts.delete(key);
      } catch (error) {
        fill(trouble, problem(error));
      }
    };
    const onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.element.requestSubmit();
    };
    const onsubmit = (event) => {
      event.preventDefault();
      whileBusy(this.element, submit);
    };
    this.field = h("textarea", { "aria-label": label, placeholder, rows: 2, enterkeyhint: "send", onkeydown });
    this.field.value = drafts.get(key) ?? "";
    this.field.addEventListener("input", () => drafts.set(key, this.field.value));
    const options = offerReview && h("label", {}, review, "Review the plan first");
    const controls = h("div.controls", {}, options, h("button.primary", {}, action));
    this.element = h("form.composer", { onsubmit }, h("div.box", {}, this.field, controls), trouble);
  }
}
