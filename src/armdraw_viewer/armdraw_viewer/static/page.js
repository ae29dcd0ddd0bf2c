// Shows each part of the state when it changes. What is shown, and what a button does, is Python's.

import { button, settle } from "./buttons.js";
import { $, dot, fill, make, write } from "./dom.js";
import { connect, send, state } from "./link.js";
import { sheetParts } from "./sheet.js";
import { acceptDrops, studioParts } from "./studio.js";

const OFFLINE =
  "armdraw is not running, or is out of reach. This page is out of date, and cannot stop the arm. " +
  "If armdraw has been started again, open the address that it printed.";

function step({ heading, advice, tone, message, alert, facts = [], progress, swatch, buttons = [] }) {
  document.title = `${heading} · armdraw`;
  $("bar").className = tone;
  for (const [id, text] of Object.entries({ heading, advice, message, alert })) write(id, text);
  write("facts", facts.join("  ·  "));
  Object.assign($("progress"), { hidden: progress === null, ariaValueNow: Math.round(100 * progress) });
  $("progress").style.width = `${100 * progress}%`;
  $("swatch").hidden = !swatch;
  $("swatch").style.background = swatch;
  if (fill("buttons", buttons, button)) settle();
}

const parts = {
  step,
  label({ title, figures, notes = [], report, inspect, buttons = [], working = false, blank }) {
    write("title", title);
    write("figures", figures);
    write("notes", notes.join(" "));
    fill("label-buttons", buttons, button);
    Object.assign($("report"), { hidden: !report, href: report ?? "" });
    $("inspect").hidden = !inspect;
    $("blank").hidden = !blank;
    $("paper").ariaBusy = working;
  },
  pens(pens) {
    fill("pens", pens, ({ name, colour }) => make("span", {}, dot(colour), name));
  },
  playback({ time, start, end, speed, speeds, playing }) {
    fill("speed", speeds, (value) => make("option", { value }, `${value}×`));
    $("playback").hidden = false;
    $("slider").min = $("time").min = start;
    $("slider").max = $("time").max = end;
    if (!$("slider").matches(":active")) $("slider").value = time;
    if (!(playing && $("time").matches(":focus"))) $("time").value = time.toFixed(2);
    $("speed").value = speed;
    write("play", playing ? "Pause" : "Play");
  },
  ...sheetParts,
  ...studioParts,
};

for (const id of ["above", "whole"]) {
  $(id).onclick = () => {
    $("above").ariaPressed = id === "above";
    $("whole").ariaPressed = document.body.classList.toggle("arm-large", id === "whole");
  };
}
$("play").onclick = () => send("play");
$("slider").oninput = () => send("seek", { time: $("slider").valueAsNumber });
$("speed").onchange = () => send("speed", { speed: Number($("speed").value) });
$("time").onchange = () => {
  send("seek", { time: $("time").valueAsNumber });
  $("time").value = state.playback.time.toFixed(2); // Until the time that was taken comes back.
};

// Of viser's page, only the scene is wanted.
$("scene").onload = () => {
  const scene = $("scene").contentWindow;
  const style = `body * { visibility: hidden !important; opacity: 1 !important }
    body canvas { visibility: visible !important }`;
  scene.document.head.append(make("style", {}, style));
  acceptDrops(scene);
};
// Left to itself, viser lowers its resolution on a slow computer, and thin ink fades.
$("scene").src = `index.html?fixedDpr=${devicePixelRatio}`;
acceptDrops(window);

connect(
  (changed) => {
    for (const name in parts) if (name in changed) parts[name](changed[name]);
  },
  () => {
    step({ heading: "armdraw", progress: null, ...state.step, alert: OFFLINE, advice: "", buttons: [] });
    $("form").inert = $("cards").inert = $("label").inert = $("playback").inert = true;
  },
);
