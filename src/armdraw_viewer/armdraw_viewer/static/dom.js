// The few ways in which the scripts touch the page. Text only ever goes in as text.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function write(id, text = "") {
  if ($(id).textContent !== text) $(id).textContent = text; // A screen reader hears each change.
}

// Makes an element's children anew only if they would differ, so that a click on one is not lost.
export function fill(id, items, child) {
  const made = JSON.stringify(items);
  if ($(id).made === made) return false;
  $(id).made = made;
  $(id).replaceChildren(...items.map(child));
  return true;
}

// A field that has the focus keeps its text, even where armdraw has cleared it.
export function stopTyping() {
  if (document.activeElement.matches("input, textarea")) document.activeElement.blur();
}

export function dot(colour) {
  const element = make("i", { className: "dot" });
  element.style.background = colour;
  return element;
}
