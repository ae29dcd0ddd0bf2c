// The buttons that armdraw offers. A click must never land on one that has only just come under it.

import { make, stopTyping } from "./dom.js";
import { send } from "./link.js";

const SETTLING_MS = 500;
let timer = null;

function mark() {
  for (const each of document.querySelectorAll(".offered:not(.stop)")) each.ariaDisabled = timer !== null;
}

// For a moment, only Stop can be pressed.
export function settle() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    timer = null;
    mark();
  }, SETTLING_MS);
  mark();
}

export function button({ label, key, look }) {
  const onclick = (click) => {
    if (look !== "stop" && (timer !== null || click.detail > 1)) return;
    send("press", { key });
    stopTyping();
    settle();
  };
  const ariaDisabled = look !== "stop" && timer !== null;
  return make("button", { className: `offered ${look}`, onclick, ariaDisabled }, label);
}
