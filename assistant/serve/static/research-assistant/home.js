// What shows when no run is open.

import { Composer } from "./composer.js";
import { button, h } from "./dom.js";

const STARTERS = [
  ["Company report", "Research COMPANY"],
  ["Comparison", "Compare COMPANY with its largest competitor"],
  ["Industry report", "Give me an overview of the INDUSTRY industry"],
  ["Look-up", "Who are the suppliers of COMPANY?"],
];

export class Home {
  constructor(session) {
    const { element, field } = new Composer({
      label: "Your question",
      placeholder: "Ask about a company, an industry, people or news",
      action: "Ask",
      drafts: session.drafts,
      key: "question",
      send: (question, review) => session.ask(question, review),
    });
    const start = (text) => {
      const blank = /[A-Z]{2,}/.exec(text);
      field.value = text;
      field.focus();
      field.setSelectionRange(blank.index, blank.index + blank[0].length);
    };
    this.focus = () => field.focus();
    this.element = h(
      "section.home",
      {},
      h("h2", {}, "What do you want to research?"),
      h("p.lead", {}, "Answers come from the knowledge graph, and each statement leads to the rows behind it."),
      element,
      h(
        "div.starters",
        { role: "group", "aria-label": "Ways to start" },
        STARTERS.map(([name, text]) => button(name, () => start(text))),
      ),
    );
  }
}
