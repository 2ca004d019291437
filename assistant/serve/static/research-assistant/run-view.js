// One open run: its state as the server tells it, and what the user may do with it.

import { runPath } from "./client.js";
import { Composer } from "./composer.js";
import { confirmDelete, offerSharing } from "./dialogs.js";
import { button, fill, h, hasFocus, whileBusy } from "./dom.js";
import { Follower } from "./follow.js";
import { Progress } from "./progress.js";
import { reportFrom, save } from "./report.js";
import { signOff } from "./sign-off.js";
import { problem, statusBadge, statusName } from "./wording.js";

const hasEnded = ({ status }) => status !== "running" && status !== "waiting";

export const skeleton = () => h("div.skeleton", { role: "status", "aria-label": "Loading" }, h("i"), h("i"), h("i"));

export class RunView {
  #heading = h("h2", { tabindex: -1 }, h("span.unseen", {}, "Run"));
  #facts = h("div.facts");
  #outage = h("div");
  #trouble = h("div");
  #body = h("div", {}, skeleton());
  #progress = new Progress();
  #run = null;
  #file = null;
  #drawn = null;
  #following = null;
  #actions;
  #followUp;
  #follower;

  /** `session` has the client, and all that reaches beyond this run. */
  constructor(session, id) {
    Object.assign(this, { session, id });
    this.#actions = {
      resume: button("Resume", () => this.#act("resume"), "primary"),
      cancel: button("Cancel run", () => this.#act("cancel")),
      download: button("Download", () => save(this.#file, `report-${id}.html`)),
      share: button("Share", () => this.#share()),
      delete: button("Delete", () => confirmDelete(this.element, () => this.#delete())),
    };
    this.#followUp = new Composer({
      label: "Follow-up question",
      placeholder: "Ask a follow-up",
      action: "Follow up",
      drafts: session.drafts,
      key: `follow-up ${id}`,
      send: (question, review) => session.ask(question, review, id),
    }).element;
    for (const part of [...Object.values(this.#actions), this.#followUp, this.#progress.element]) part.hidden = true;
    const bar = h("div.bar", {}, this.#facts, h("div.buttons", {}, Object.values(this.#actions)));
    const parts = [this.#outage, this.#trouble, this.#progress.element, this.#body, this.#followUp];
    this.element = h("section.run", {}, this.#heading, bar, parts);
    this.#follower = new Follower(session.client, id, {
      onRun: (run, signal) => this.#show(run, signal),
      onEvent: (event) => this.#hear(event),
      onTrouble: (error) => this.#showOutage(error),
    });
    this.#follow();
  }

  focus() {
    this.#heading.focus();
  }

  close() {
    this.#following.abort();
    this.closed = true;
  }

  /** Starts afresh, since what the user just did has changed the run. */
  async #follow() {
    if (this.closed) return;
    this.#following?.abort();
    const { signal } = (this.#following = new AbortController());
    try {
      await this.#follower.follow(signal);
    } catch (error) {
      if (!signal.aborted) this.#showLost(error);
    }
  }

  async #show(run, signal) {
    const standing = JSON.stringify([run.status, run.plan?.plan_id, run.may, run.readable, run.usage]);
    const redraw = standing !== this.#drawn;
    const hasReport = redraw && hasEnded(run) && run.readable;
    const file = hasReport && (await this.session.client.text(runPath(this.id, "/report.html"), { signal }));
    const body = redraw && (file ? reportFrom(file) : this.#insteadOfReport(run));
    const [before, focused] = [this.#run, hasFocus(this.element) && this.element.getRootNode().activeElement];
    this.#run = run;
    if (redraw) {
      [this.#drawn, this.#file] = [standing, file];
      fill(this.#body, body);
    }
    if (redraw || run.shared !== before.shared) this.#drawHead(run);
    if (before && before.status !== run.status) {
      this.session.announce(statusName(run.status));
      this.session.history.refresh();
    }
    if (focused && !focused.checkVisibility()) this.#heading.focus({ preventScroll: true });
  }

  #drawHead(run) {
    this.#heading.textContent = run.question;
    this.#heading.classList.toggle("long", run.question.length > 160);
    const someoneElses = run.user && run.user !== this.session.user;
    fill(
      this.#facts,
      statusBadge(run.status),
      run.shared && h("span.label", {}, "Shared"),
      someoneElses && h("span", {}, `Asked by ${run.user}`),
      run.follows && button("Earlier question", () => this.session.open(run.follows), "quiet"),
    );
    for (const [name, action] of Object.entries(this.#actions)) action.hidden = !run.may.includes(name);
    this.#actions.download.hidden = !this.#file;
    this.#actions.cancel.hidden ||= run.status !== "running"; // The sign-off card has its own.
    this.#followUp.hidden = !run.may.includes("follow_up");
    this.#progress.element.hidden = false;
    this.#progress.status = run.status;
  }

  #hear(event) {
    this.#progress.add(event);
    if (this.#run.status === "running" && event.kind !== "finished") this.session.announce(event.message);
  }

  #showOutage(error) {
    if (!error) return fill(this.#outage);
    if (this.#outage.firstChild) return;
    const cause = error.status ? error.message : "The connection is lost.";
    fill(this.#outage, h("p.notice", { role: "alert" }, h("b", {}, "Reconnecting. "), `${cause} A run goes on without this page.`));
  }

  #showLost(error) {
    const gone = h(
      "div.blank",
      { role: "alert" },
      h("h2", {}, "This run is not here"),
      h("p", {}, "It may have been deleted, or it is not shared with you."),
      button("Ask a question", () => this.session.open(null), "primary"),
    );
    if (error.status === 404) fill(this.element, gone);
    else fill(this.#outage, problem(error, () => this.#follow()));
    if (!this.#run) fill(this.#body);
  }

  #insteadOfReport(run) {
    const { drafts } = this.session;
    if (run.plan) return signOff(run, { act: this.#act.bind(this), post: this.#post.bind(this), drafts });
    return !run.readable && h("p.notice.running", {}, run.report); // The server's sentence on why there is none.
  }

  async #post(action, body) {
    fill(this.#trouble);
    try {
      const run = await this.session.client.json(runPath(this.id, `/${action}`), { method: "POST", body });
      if (hasEnded(run) && !run.readable) {
        this.#following.abort(); // An approver who has turned a plan down may no longer ask after its run.
        return await this.#show(run);
      }
    } catch (error) {
      if (error.status !== 409) throw error;
      fill(this.#trouble, problem(error)); // Above the card, which is about to be replaced.
      this.#follow();
      throw error;
    }
    this.#follow();
  }

  #act(action, body) {
    const shown = (error) => fill(this.#trouble, problem(error));
    return whileBusy(this.element, () => this.#post(action, body).catch(shown));
  }

  #share() {
    const setShared = async (shared) => {
      await this.session.client.json(runPath(this.id, "/share"), { method: shared ? "PUT" : "DELETE" });
      this.#drawHead(Object.assign(this.#run, { shared }));
    };
    offerSharing(this.element, { shared: this.#run.shared, link: this.session.linkTo(this.id), setShared });
  }

  async #delete() {
    await this.session.client.json(runPath(this.id), { method: "DELETE" });
    this.element.querySelector("dialog")?.close();
    if (!this.closed) this.session.open(null);
    this.session.announce("The run was deleted.");
    this.session.history.refresh();
  }
}
