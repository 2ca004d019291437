// The one file that a portal names. It works as a classic script, which knows its address, and as a module.
import(
  document.currentScript
    ? new URL("research-assistant/element.js", document.currentScript.src).href
    : "./research-assistant/element.js"
);
