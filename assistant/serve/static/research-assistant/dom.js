// Building elements. Text only ever becomes a text node, so nothing from a run can become markup.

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
  element.replaceChildren(...children.flat().filter(Boolean));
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
