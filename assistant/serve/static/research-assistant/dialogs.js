// The two things that are asked before they are done: deleting and sharing.

import { button, fill, h, showDialog, whileBusy } from "./dom.js";
import { problem } from "./wording.js";

function attempt(dialog, work) {
  const trouble = fill(dialog.querySelector(".trouble"));
  return whileBusy(dialog, () => work().catch((error) => fill(trouble, problem(error))));
}

export function confirmDelete(parent, remove) {
  const dialog = showDialog(
    parent,
    "Delete this run?",
    h("p", {}, "Its report and its rows are deleted for good, also for anyone it is shared with."),
    h("div.trouble"),
    h(
      "div.buttons",
      {},
      button("Keep it", () => dialog.close()),
      button("Delete for good", () => attempt(dialog, remove), "danger"),
    ),
  );
}

export function offerSharing(parent, { shared, link, setShared }) {
  const address = h("input", { readonly: true, value: link, "aria-label": "Link", onfocus: () => address.select() });
  const said = h("span", { role: "status" });
  const copy = async () => {
    address.select();
    try {
      await navigator.clipboard.writeText(link);
      said.textContent = "Copied.";
    } catch {
      said.textContent = "The link is selected: copy it with your keyboard.";
    }
  };
  const linkRow = h("div.address", {}, address, button("Copy link", copy));
  const draw = () => {
    linkRow.hidden = !shared;
    said.textContent = shared ? "Shared." : "Not shared.";
    toggle.textContent = shared ? "Stop sharing" : "Share read-only";
    toggle.className = shared ? "plain" : "primary";
  };
  const change = async () => {
    await setShared(!shared);
    shared = !shared;
    draw();
  };
  const toggle = button("", () => attempt(dialog, change));
  draw();
  const dialog = showDialog(
    parent,
    "Share this run",
    h("p", {}, "Anyone who is signed in and has the link can read a shared run, with all its rows. They cannot change it."),
    linkRow,
    h("div.trouble"),
    h("div.buttons", {}, said, toggle, button("Done", () => dialog.close())),
  );
}
