// The studio's widgets: the form, the preview and the list of jobs.

import { $, make, paragraphs, swatches } from "/dom.js";
import { send, state } from "/link.js";

const inputs = {};

function enableButtons() {
  const { preview = {}, can = {} } = state;
  $("queue").disabled = !preview.choice;
  $("draw").disabled = !(preview.choice && can.start);
  $("next").disabled = !(can.next && can.start);
  $("waiting").textContent = $("next").disabled ? "" : "Lay a fresh sheet, then press Next sheet.";
  for (const button of document.querySelectorAll(".resume")) button.disabled = !can.start;
}

function field({ name, label, help, choices, default: usual }) {
  const input = choices.length
    ? make("select", {}, make("option", { value: "" }, usual ?? "auto"),
      ...choices.filter((choice) => choice !== usual).map((choice) => make("option", {}, choice)))
    : make("input", { inputMode: "decimal", placeholder: usual ?? "auto" });
  input.oninput = () => {
    const values = Object.entries(inputs).map(([key, each]) => [key, each.value.trim()]);
    send("options", { values: Object.fromEntries(values) });
  };
  inputs[name] = input;
  return make("label", { title: help, hidden: true }, label, input);
}

function inspect(job) {
  const input = $("picture");
  input.value = "";
  input.onchange = () => {
    const [file] = input.files;
    if (file) send("inspect", { job, name: file.name, size: file.size }, sendable(file));
  };
  input.click();
}

const sendable = (file) => (file.size > state.offer.most_bytes ? null : file);

function job({ number, title, state: where, message, report, waits, resumable, inspectable, findings }) {
  const button = (name, label) =>
    make("button", { className: name, onclick: () => send(name, { job: number }) }, label);
  const row = make("li", {}, make("b", {}, title), ` ${where}`);
  if (report) row.append(make("a", { href: report, target: "_blank" }, "Report"));
  if (waits) row.append(button("remove", "Remove"));
  if (resumable) row.append(button("resume", "Resume"));
  if (inspectable) row.append(make("button", { className: "inspect", onclick: () => inspect(number) }, "Inspect a picture"));
  row.append(...[message, ...findings].map((text) => make("p", {}, text)));
  return row;
}

export const studioParts = {
  offer({ examples, fields, suffixes, paper_mm: [width, height], real }) {
    $("studio").hidden = $("next").hidden = false;
    $("arm").hidden = !real;
    $("example").append(...examples.map((name) => make("option", {}, name)));
    $("file").accept = suffixes.join();
    $("fields").append(...fields.map(field));
    $("sheet").setAttribute("viewBox", [-width / 2, -height / 2, width, height].join(" "));
  },
  form({ fields, values }) {
    for (const [name, input] of Object.entries(inputs)) {
      input.parentElement.hidden = !fields.includes(name);
      if (input !== document.activeElement) input.value = values[name] ?? "";
    }
  },
  stage(stage) {
    $("stage").textContent = stage && `${stage}…`;
  },
  preview({ title = "", refusal = "", figures = "", pens, notices, paths }) {
    $("refusal").textContent = refusal;
    $("preview").hidden = !paths;
    $("chosen").textContent = title;
    $("figures").textContent = figures;
    swatches("pens", pens);
    paragraphs("notices", notices);
    $("sheet").replaceChildren(...Object.entries(paths ?? {}).map(([colour, moves]) => {
      const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
      path.setAttribute("stroke", colour);
      path.setAttribute("d", moves);
      return path;
    }));
    enableButtons();
  },
  jobs(jobs) {
    $("queued").hidden = !jobs.length;
    $("jobs").replaceChildren(...jobs.map(job));
    enableButtons();
  },
  can: enableButtons,
};

function choose(kind, details, file) {
  for (const other of ["example", "words", "file"]) if (other !== kind) $(other).value = "";
  send(kind, details, file);
}

function upload(file) {
  if (!file || !state.offer) return;
  choose("upload", { name: file.name, size: file.size }, sendable(file));
}

export function acceptDrops(target) {
  const mark = (dropping) => document.body.classList.toggle("dropping", dropping && !!state.offer);
  target.ondragleave = () => mark(false);
  target.ondragover = (event) => {
    event.preventDefault();
    mark(true);
  };
  target.ondrop = (event) => {
    event.preventDefault(); // The browser would leave the page, and its Stop button, for the file.
    mark(false);
    upload(event.dataTransfer.files[0]);
  };
}

for (const kind of ["example", "words"]) $(kind).oninput = () => choose(kind, { name: $(kind).value });
$("file").onchange = () => upload($("file").files[0]);
for (const name of ["draw", "queue"]) $(name).onclick = () => send(name, { choice: state.preview.choice });
$("next").onclick = () => send("next", { job: state.can.next });
