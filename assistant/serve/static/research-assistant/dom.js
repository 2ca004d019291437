// Building elements. Text only ever becomes a text node, so nothing from a run can become markup.

// As on the server: an override of the writing direction could make a plan read as another one.
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const printable = (child) => (typeof child === "string" ? child.replace(CONTROLS, "\ufffd") : child);

/** `h("button.primary", {onclick}, "Ask")`. An attribute or child that is null or false is left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean).map(printable));
  return element;
}

export const button = (label, onclick, kind = "plain") => h(`button.${kind}`, { type: "button", onclick }, label);

export const hasFocus = (element) => element.contains(element.getRootNode().activeElement);

/** One thing at a time within `area`. Unlike `disabled`, this leaves the focus where it is. */
export async function whileBusy(area, work) {
  if (area.ariaBusy === "true") return;
  area.ariaBusy = "true";
  try {
    await work();
  } finally {
    area.ariaBusy = null;
  }
}

/** A modal dialog inside `parent`, which is gone once it is closed. */
export function showDialog(parent, title, ...content) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, h("h2", {}, title), ...content);
  parent.append(dialog);
  dialog.showModal();
  return dialog;
}
