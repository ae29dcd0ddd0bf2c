// Shows each part of the state when it changes. What is shown, and what a button does, is Python's.

import { $, make, paragraphs, swatches } from "/dom.js";
import { connect, send, state } from "/link.js";
import { acceptDrops, studioParts } from "/studio.js";

const PLAN = { name: "Planned (paler)", colour: "#9db0c8" };
const PEN_UP = { name: "Pen-up moves", colour: "#f0a06e" };

const parts = {
  status({ heading, tone, progress, lines, advice, report }) {
    document.title = `${heading} · armdraw`;
    $("status").className = tone;
    $("heading").textContent = heading;
    $("progress").value = progress;
    paragraphs("lines", lines);
    $("advice").textContent = advice ?? "";
    Object.assign($("report"), { hidden: !report, href: report ?? "" });
  },
  buttons(enabled) {
    $("buttons").hidden = false;
    for (const name in enabled) $(name).disabled = !enabled[name];
  },
  arms(run) {
    $("arm").disabled = !run;
  },
  key(pens) {
    swatches("key", [...pens, PLAN, ...(state.buttons ? [PEN_UP] : [])]);
  },
  playback({ time, start, end, speed, speeds, playing }) {
    if ($("playback").hidden) $("speed").append(...speeds.map((value) => make("option", { value }, `${value}×`)));
    $("playback").hidden = false;
    $("slider").min = $("time").min = start;
    $("slider").max = $("time").max = end;
    if (!$("slider").matches(":active")) $("slider").value = time;
    if (!(playing && $("time").matches(":focus"))) $("time").value = time.toFixed(2);
    $("speed").value = speed;
    $("play").textContent = playing ? "Pause" : "Play";
  },
  ...studioParts,
};

for (const name of ["pause", "continue", "stop", "play"]) $(name).onclick = () => send(name);
$("arm").onclick = () => send("arm", { run: state.arms });
$("above").onclick = () => send("look", { above: true });
$("whole").onclick = () => send("look", { above: false });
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
$("scene").src = `/index.html?fixedDpr=${devicePixelRatio}`;
acceptDrops(window);

connect(
  (changed) => {
    for (const name in parts) if (name in changed) parts[name](changed[name]);
  },
  (online) => {
    $("offline").hidden = online;
    $("buttons").inert = $("studio").inert = $("queued").inert = !online;
  },
);
