/** The frame as an image, and the animation as a video. All of it happens in the browser. */

import { asSvg, paint } from "./snapshot.js";
import { element } from "./util.js";

/** @import {Snapshot} from "./snapshot.js" */

const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm"];
const FRAME_MS = 1000 / 30;
const LAST_FRAME_MS = 1200;

/** @type {(content: Blob, ending: string) => void} */
function download(content, ending) {
  const href = URL.createObjectURL(content);
  const title = document.querySelector(".np-story h2")?.textContent ?? "";
  const name = title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 60);
  element("a", { href, download: `${name || "nextprior"}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(picture: Snapshot, width: number) => HTMLCanvasElement} Video needs even sides. */
function canvasFor(picture, width) {
  const height = 2 * Math.round((picture.height * width) / picture.width / 2);
  const canvas = element("canvas", { width: String(width), height: String(height) });
  paint(picture, canvas);
  return canvas;
}

/** @param {Snapshot} picture */
export const saveSvg = (picture) => download(new Blob([asSvg(picture)], { type: "image/svg+xml" }), "svg");

/** @param {Snapshot} picture */
export const savePng = (picture) => canvasFor(picture, 2400).toBlob((blob) => blob && download(blob, "png"));

/** @type {(take: () => Snapshot, playing: () => boolean) => Promise<void>} Records for as long as the player plays. */
export function record(take, playing) {
  const canvas = canvasFor(take(), 1600);
  const mimeType = VIDEO_TYPES.find((type) => MediaRecorder.isTypeSupported(type)) ?? "";
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: 5e6 });
  let lastMoved = performance.now();
  const timer = setInterval(() => {
    paint(take(), canvas);
    if (playing()) lastMoved = performance.now();
    if (performance.now() - lastMoved < LAST_FRAME_MS) return;
    clearInterval(timer);
    recorder.stop();
  }, FRAME_MS);
  recorder.start();
  return new Promise((resolve) => {
    recorder.ondataavailable = ({ data }) => resolve(download(data, mimeType.includes("mp4") ? "mp4" : "webm"));
  });
}
