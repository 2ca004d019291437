// The page at `/`: a small portal that takes its token and the open run from the address.

const assistant = document.querySelector("research-assistant");
const field = document.querySelector("#token");
const refused = document.querySelector("#refused");
const KEY = `research-assistant token ${location.pathname}`;

/** A browser may forbid storage. The token then lasts until the page is reloaded. */
function stored(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

let token;

function signIn(given) {
  token = given;
  stored((storage) => (given ? storage.setItem(KEY, given) : storage.removeItem(KEY)));
  refused.textContent = "";
  assistant.getToken = () => token;
}

const addressOf = (run) => location.pathname + location.search + (run ? `#run=${encodeURIComponent(run)}` : "");

function readAddress() {
  // A token may hold a plus, which is no space here.
  const given = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
  if (given.has("token")) {
    history.replaceState(null, "", addressOf(given.get("run")));
    signIn(given.get("token"));
  }
  assistant.run = given.get("run");
}

signIn(stored((storage) => storage.getItem(KEY)));
readAddress();
addEventListener("hashchange", readAddress);
assistant.addEventListener("run-change", ({ detail }) => history.pushState(null, "", addressOf(detail.run)));
assistant.addEventListener("sign-in-needed", () => {
  refused.textContent = token ? "The server did not accept that token." : "";
  field.focus();
});
field.form.addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(field.value.trim());
  field.value = "";
});
