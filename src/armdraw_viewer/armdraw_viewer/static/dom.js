// The few ways in which the panel touches the page. Text only ever goes in as text.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function paragraphs(id, texts = []) {
  $(id).replaceChildren(...texts.map((text) => make("p", {}, text)));
}

export function swatches(id, entries = []) {
  $(id).replaceChildren(...entries.map(({ name, colour }) => {
    const swatch = make("i");
    swatch.style.background = colour;
    return make("span", {}, swatch, name);
  }));
}
