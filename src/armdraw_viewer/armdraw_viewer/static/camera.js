// A photograph from the computer's camera. It takes the sheet's place, so that Stop stays in reach.

import { $, write } from "./dom.js";

const SECONDS = 3;
const CAUSES = {
  NotAllowedError: "The browser may not use the camera. Allow it in the address bar, or choose a file.",
  NotFoundError: "This computer has no camera. Choose a file instead.",
  NotReadableError: "Another program is using the camera. Close it, or choose a file.",
};

const video = $("video");
let timer;

export function closeCamera() {
  clearTimeout(timer);
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
  video.srcObject = null;
  $("camera").hidden = true;
}

export async function openCamera(take) {
  closeCamera();
  $("camera").hidden = false;
  $("shutter").disabled = true;
  $("shutter").onclick = () => countDown(SECONDS, take);
  video.onplaying = () => ($("shutter").disabled = false);
  write("countdown");
  write("camera-note", "Waiting for the camera…");
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ video: { width: 1280, facingMode: "user" } });
    if ($("camera").hidden || video.srcObject) return stream.getTracks().forEach((track) => track.stop());
    video.srcObject = stream;
    write("camera-note");
  } catch (error) {
    write("camera-note", CAUSES[error.name] ?? `The camera failed (${error.message}). Choose a file instead.`);
  }
}

function countDown(left, take) {
  $("shutter").disabled = true;
  write("countdown", left ? `${left}` : "");
  if (left) {
    timer = setTimeout(countDown, 1000, left - 1, take);
    return;
  }
  const still = new OffscreenCanvas(video.videoWidth, video.videoHeight);
  still.getContext("2d").drawImage(video, 0, 0);
  still.convertToBlob({ type: "image/jpeg", quality: 0.95 }).then((jpeg) => take(new File([jpeg], "photograph.jpg")));
  closeCamera();
}

$("camera-off").onclick = closeCamera;
