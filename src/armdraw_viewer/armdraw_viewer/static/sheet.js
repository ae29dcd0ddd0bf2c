// The sheet from above, with nothing between the eye and the ink. Scroll to zoom, and drag to move.

import { $ } from "./dom.js";
import { state } from "./link.js";

const PEN_MM = 0.5;
const LEAST_PIXELS = 1.25;
const MOST_PIXELS = 3 * devicePixelRatio;
const PALE = 0.25;
const MOST_ZOOM = 40;

const canvas = $("sheet");
const paths = {};
const view = { zoom: 1, x: 0, y: 0 }; // The point in the middle, mm from the sheet's centre.
let due = false;

function pathOf(base64) {
  const ends = new Float32Array(Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)).buffer);
  const path = new Path2D();
  for (let i = 0; i < ends.length; i += 4) {
    if (ends[i] !== ends[i - 2] || ends[i + 1] !== ends[i - 1]) path.moveTo(ends[i], ends[i + 1]);
    path.lineTo(ends[i + 2], ends[i + 3]);
  }
  return path;
}

function paint() {
  due = false;
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  const scale = (view.zoom * canvas.width) / state.paper[0];
  pen.setTransform(scale, 0, 0, -scale, canvas.width / 2 - scale * view.x, canvas.height / 2 + scale * view.y);
  pen.lineCap = pen.lineJoin = "round";
  pen.lineWidth = Math.min(Math.max(PEN_MM * scale, LEAST_PIXELS), MOST_PIXELS) / scale;
  for (const layer of ["plan", "earlier", "ink"]) {
    paths[layer] ??= (state[layer] ?? []).map(([colour, ends]) => [colour, pathOf(ends)]);
    pen.globalAlpha = layer === "plan" && state.pale ? PALE : 1;
    for (const [colour, path] of paths[layer]) {
      pen.strokeStyle = colour;
      pen.stroke(path);
    }
  }
}

function repaint() {
  if (!due && state.paper) {
    due = true;
    requestAnimationFrame(paint);
  }
}

function look(zoom, x, y) {
  const within = (place, side) => Math.sign(place) * Math.min(Math.abs(place), (side * (1 - 1 / zoom)) / 2);
  Object.assign(view, { zoom, x: within(x, state.paper[0]), y: within(y, state.paper[1]) });
  repaint();
}

const pixel = (zoom) => state.paper[0] / canvas.clientWidth / zoom;

canvas.onwheel = (wheel) => {
  wheel.preventDefault();
  const zoom = Math.min(Math.max(view.zoom * (wheel.deltaY < 0 ? 1.2 : 1 / 1.2), 1), MOST_ZOOM);
  const shift = pixel(view.zoom) - pixel(zoom); // The point under the pointer stays there.
  const [right, down] = [wheel.offsetX - canvas.clientWidth / 2, wheel.offsetY - canvas.clientHeight / 2];
  look(zoom, view.x + right * shift, view.y - down * shift);
};
canvas.onpointermove = ({ buttons, movementX, movementY }) => {
  if (buttons) look(view.zoom, view.x - movementX * pixel(view.zoom), view.y + movementY * pixel(view.zoom));
};
new ResizeObserver(repaint).observe(canvas);

const anew = (layer) => () => {
  paths[layer] = null;
  repaint();
};

export const sheetParts = {
  paper([width, height]) {
    document.body.style.setProperty("--aspect", width / height);
  },
  plan() {
    anew("plan")();
    look(1, 0, 0);
  },
  earlier: anew("earlier"),
  ink: anew("ink"),
  pale: repaint,
};
