// The studio's widgets: the form, and the cards of the jobs.

import { button } from "./buttons.js";
import { closeCamera, openCamera } from "./camera.js";
import { $, dot, fill, make, stopTyping, write } from "./dom.js";
import { send, state } from "./link.js";

const fields = {};

// On a phone, the sheet may have been scrolled away.
const showSheet = () => $("room").scrollTo({ top: 0, behavior: "smooth" });

function choose(kind, details, file) {
  closeCamera();
  stopTyping();
  send(kind, details, file);
  showSheet();
}

const sendable = (file) => (file.size > state.offer.most_bytes ? null : file);

function upload(file) {
  if (file && state.offer) choose("upload", { name: file.name, size: file.size }, sendable(file));
}

// What somebody is typing is newer than what armdraw has heard.
function restore(input, text) {
  if (!(input === document.activeElement && document.hasFocus())) input.value = text;
}

// Returns a field's element, and how to show what it holds.
function field({ name, label, unit, help, main, number, choices, default: usual }) {
  const set = (text) => send("field", { name, text: text === usual ? "" : text });
  if (main && choices.length) {
    const chips = choices.map(([value, text]) => make("button", { value, onclick: () => set(value) }, text));
    const group = make("div", { className: "chips" }, ...chips);
    const show = (text) => chips.forEach((chip) => (chip.ariaPressed = chip.value === (text || usual)));
    return [make("fieldset", { title: help, className: "wide" }, make("legend", {}, label), group), show];
  }
  const options = [...(usual === null ? [["", "Auto"]] : []), ...choices];
  const input = choices.length
    ? make("select", {}, ...options.map(([value, text]) => make("option", { value }, text)))
    : make("input", { inputMode: number ? "decimal" : "text", placeholder: usual === 0 ? 0 : usual || "auto" });
  input.oninput = () => set(input.value);
  const show = (text) => restore(input, text || (choices.length && usual) || "");
  return [make("label", { title: help }, make("span", {}, unit ? `${label}, ${unit}` : label), input), show];
}

function pickInk(ink) {
  const { inks, most_inks: most } = state.form;
  const picked = inks.includes(ink) ? inks.filter((other) => other !== ink) : [...inks, ink];
  send("inks", { text: picked.slice(-most).join(" ") });
}

function card({ title, thumbnail, state: where, current, key, buttons }) {
  const words = make("span", {}, make("b", {}, title), make("small", {}, where));
  const face = make("button", { className: "face", title, onclick: () => send("press", { key }) });
  face.append(make("img", { src: thumbnail, alt: "" }), words);
  const element = make("li", { ariaCurrent: current }, face, ...buttons.map(button));
  element.dataset.state = where;
  return element;
}

export const studioParts = {
  offer(offer) {
    document.body.classList.add("studio");
    $("form").hidden = false;
    $("file").accept = offer.suffixes.join();
    for (const each of offer.fields) {
      fields[each.name] = field(each);
      $(each.main ? "main-fields" : "more-fields").append(fields[each.name][0]);
    }
  },
  gallery(examples) {
    fill("gallery", examples, ([name, thumbnail]) => {
      const onclick = ({ detail }) => detail > 1 || choose("example", { name: name === state.form.example ? "" : name });
      const picture = thumbnail ? make("img", { src: thumbnail, alt: "" }) : make("i");
      return make("button", { name, title: name, onclick, ariaPressed: name === state.form.example }, picture, name);
    });
  },
  form({ example, file, words, inks, most_inks: most, idle_pens: idle, fields: shown, typed, wrong, used }) {
    $("clear").hidden = !used;
    for (const tile of $("gallery").children) tile.ariaPressed = tile.name === example;
    $("chosen").hidden = !file;
    write("file-name", file);
    write("words-label", example || file ? "Caption" : "Words");
    $("words").placeholder = example || file ? "A name for the picture" : "Or write a name";
    restore($("words"), words);

    $("inks").hidden = !most;
    write("inks-hint", most > 1 ? "pick the pens that you have" : "");
    fill("swatches", [...new Set([...state.offer.inks, ...inks])], (ink) =>
      make("button", { value: ink, title: ink, ariaLabel: ink, onclick: () => pickInk(ink) }, dot(ink)));
    for (const swatch of $("swatches").children) swatch.ariaPressed = inks.includes(swatch.value);

    for (const [name, [element, show]] of Object.entries(fields)) {
      element.hidden = !shown.includes(name);
      element.classList.toggle("wrong", wrong.includes(name));
      show(typed[name]);
    }
    for (const chip of fields.pens[0].querySelectorAll("button")) chip.hidden = idle.includes(chip.value);
    const more = shown.filter((name) => $("more").contains(fields[name][0]));
    const changed = more.filter((name) => typed[name]).length;
    $("more").hidden = !more.length;
    $("more").open ||= more.some((name) => wrong.includes(name));
    write("more-count", changed ? `${changed} changed` : "");
  },
  cards(cards) {
    fill("cards", cards, card);
  },
};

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

// Lets the user pick a file, even the same one again.
function browse(input, take) {
  input.value = "";
  input.onchange = () => input.files[0] && take(input.files[0]);
  input.click();
}

$("browse").onclick = () => browse($("file"), upload);
$("inspect").onclick = () => {
  const job = state.label.inspect;
  browse($("picture"), (file) => send("inspect", { job, name: file.name, size: file.size }, sendable(file)));
};
$("camera-on").onclick = () => {
  openCamera(upload);
  showSheet();
};
$("unchoose").onclick = () => send("example");
$("clear").onclick = () => choose("clear");
$("words").oninput = () => send("words", { text: $("words").value });
$("ink").onchange = () => pickInk($("ink").value);
