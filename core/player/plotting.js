/** Adding a point with a click, and dragging one. */

import { say } from "./messages.js";
import { element, mix } from "./util.js";

/** @import {Editor} from "./editing.js" */

const REACH = 14;

export class Plotter {
  /** @param {Editor} editor It knows the panel, and paces what is sent. */
  constructor(editor) {
    this.pad = element("div", { class: "np-pad", title: () => say("Click to add a point, or drag one") });
    this.pad.hidden = true;
    /** The row being dragged, or −1. */
    let row = -1;
    /** @param {PointerEvent} event */
    const read = (event) => {
      if (!editor.stage) return null;
      const { frame, shapes } = editor.stage;
      const { x: left, y: top, across, up } = editor.stage.shareAt(event);
      const points = shapes.find(({ key }) => key.startsWith("ink-dots"))?.points ?? [];
      const gaps = points.flatMap((x, i) => (i % 2 ? [] : [Math.hypot(x - left, points[i + 1] - top)]));
      return {
        near: gaps.findIndex((gap) => gap < REACH && gap === Math.min(...gaps)),
        inside: across >= 0 && across <= 1 && up >= 0 && up <= 1,
        place: { x: mix(...frame.xRange, across), y: mix(...frame.yRange, up), ranges: [frame.xRange, frame.yRange] },
      };
    };
    this.pad.onpointerdown = (event) => {
      const found = read(event);
      if (!found?.inside || !editor.stage) return;
      row = found.near;
      // The axes must not move under the pointer, nor between one click and the next.
      editor.stage.held = [...(editor.stage.ranges ?? [])];
      this.pad.setPointerCapture(event.pointerId);
    };
    this.pad.onpointermove = (event) => {
      const found = read(event);
      this.pad.style.cursor = row >= 0 || (found?.near ?? -1) >= 0 ? "move" : "";
      if (found && row >= 0) editor.propose("move", { row, ...found.place });
    };
    this.pad.onpointerup = (event) => {
      const found = read(event);
      if (row >= 0) editor.settle();
      else if (found?.inside && this.pad.hasPointerCapture(event.pointerId)) editor.send("plot", found.place);
      row = -1;
    };
    this.pad.onpointerleave = () => {
      if (editor.stage) editor.stage.held = [];
      editor.wake();
    };
  }
}
