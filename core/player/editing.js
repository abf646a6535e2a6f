/** Changing the prior on the picture: dragging its handles, or drawing it. Python fits what comes of it. */

import { button } from "./controls.js";
import { say } from "./messages.js";
import { Plotter } from "./plotting.js";
import { at, clamp, element, mix } from "./util.js";

/** @import {Drawing, Frame, Handle, Scene, Send, Settings} from "./types.js" */
/** @import {Stage} from "./stage.js" */

const QUICKEST_MS = 70;
/** As in pages/host/sweeps.py. */
const HANDLE_STOPS = 161;

/** @type {Record<string, () => [string, string]>} The accessible name and the tooltip, by the keys of Python's HANDLES. */
const HANDLE_WORDS = {
  median: () => [say("The first prior's median"), say("Drag the first prior's median")],
  "90th percentile": () => [say("The first prior's 90th percentile"), say("Drag the first prior's 90th percentile")],
};

export class Editor {
  /** @param {Send} send @param {() => void} wake @param {import("./sweeps.js").Sweeps} sweeps */
  constructor(send, wake, sweeps) {
    this.sweeps = sweeps;
    this.send = send;
    this.wake = wake;
    this.root = element("div", { class: "np-editor" });
    this.pad = element("div", {
      class: "np-pad",
      role: "slider",
      tabindex: "0",
      "aria-valuemin": "0",
      "aria-valuemax": "100",
      "aria-label": () => say("Draw the prior. Left and right choose a point; up and down move it."),
    });
    this.toggle = button(
      () => say("Draw the prior on the chart"),
      () => this.setDrawing(!this.drawing),
      say("Draw"),
    );
    this.plotter = new Plotter(this);
    this.root.append(this.pad, this.plotter.pad, this.toggle);
    /** @type {Stage | undefined} */
    this.stage = undefined;
    /** @type {[HTMLElement, Handle][]} */
    this.knobs = [];
    /** @type {Settings["sketch"]} */
    this.sketch = undefined;
    this.drawing = false;
    this.hint = "";
    this.chosen = 0;
    /** @type {{name: string, x: number} | null} */
    this.dragged = null;
    /** @type {[string, unknown] | null} */
    this.waiting = null;
    this.sentAt = -Infinity;
    this.patience = QUICKEST_MS;
    this.timer = 0;
    this.listenToPad();
  }

  /** A change goes once the last is answered, or should have been: any sooner, it would interrupt the server. */
  flush() {
    clearTimeout(this.timer);
    if (!this.waiting) return;
    const wait = this.sentAt + this.patience - performance.now();
    if (wait > 0) {
      this.timer = setTimeout(() => this.flush(), wait);
      return;
    }
    this.send(...this.waiting);
    [this.waiting, this.sentAt] = [null, performance.now()];
  }

  /** @type {(action: string, value: unknown) => void} */
  propose(action, value) {
    this.waiting = [action, value];
    this.flush();
    this.wake();
  }

  /** The gesture is over, so the page can write its address. */
  settle() {
    this.sentAt = -Infinity;
    this.flush();
    this.send("settle");
    this.wake();
  }

  /** @param {Stage} stage @param {Scene} scene @param {Settings} settings */
  load(stage, scene, { sketch, plotting, session, hint = "", cost = 0 }) {
    // Without a server there is nobody to answer a drag.
    const handles = session ? scene.handles : [];
    this.hint = hint;
    this.patience = Math.max(QUICKEST_MS, 20 + 2 * cost);
    this.plotter.pad.hidden = !plotting;
    if (this.root.parentNode !== stage.root) stage.root.append(this.root);
    this.stage = stage;
    while (this.knobs.length > handles.length) this.knobs.pop()?.[0].remove();
    this.knobs = handles.map((handle, i) => [this.knobs[i]?.[0] ?? this.root.appendChild(this.knob(i)), handle]);
    for (const [knob, { name, x, label: given }] of this.knobs) {
      const [label, title] = given ? [given, given] : HANDLE_WORDS[name]();
      knob.classList.toggle("np-end", Boolean(given));
      knob.setAttribute("aria-label", label);
      knob.setAttribute("aria-valuenow", x.toPrecision(4));
      knob.title = title;
    }
    const fresh = Boolean(sketch) !== Boolean(this.sketch);
    if (!sketch || !(this.waiting || this.stroking)) this.sketch = sketch && structuredClone(sketch);
    this.setDrawing(Boolean(sketch) && (fresh || this.drawing));
    this.sentAt = -Infinity;
    this.flush();
  }

  /** @param {Scene} scene One of a sweep's. */
  follow({ handles }) {
    if (handles.length === this.knobs.length) this.knobs = this.knobs.map(([knob], i) => [knob, handles[i]]);
  }

  /** @param {PointerEvent} event */
  pointAt(event) {
    const stage = /** @type {Stage} */ (this.stage);
    const { across, up } = stage.shareAt(event);
    return [mix(...stage.frame.xRange, across), up < 0.03 ? 0 : Math.min(up, 1)];
  }

  /** @param {number} index */
  knob(index) {
    const knob = element("div", { class: "np-knob", role: "slider", tabindex: "0" });
    /** @type {Stage["held"]} */
    let held = [];
    /** @type {number[]} The axis that a sweep of this handle spans. */
    let range = [];
    /** @type {Editor["dragged"]} Where the picture on show has it, if that came from a sweep. */
    let swept = null;
    /** @type {(x: number) => string} */
    const stopAt = (x) =>
      String(clamp(Math.round(((x - range[0]) / (range[1] - range[0])) * (HANDLE_STOPS - 1)), 0, HANDLE_STOPS - 1));
    const approach = () => {
      if (!this.stage || this.dragged) return;
      const { name, x } = this.knobs[index][1];
      range = this.stage.frame.xRange;
      this.sweeps.approach(name, stopAt(x), range);
    };
    knob.onpointerenter = approach;
    knob.onpointerdown = (event) => {
      if (!this.stage?.ranges) return;
      approach();
      knob.setPointerCapture(event.pointerId);
      // The axes must not move under the pointer.
      [held, this.stage.held] = [this.stage.held, [this.stage.ranges[0], this.stage.held[1]]];
    };
    knob.onpointermove = (event) => {
      if (!knob.hasPointerCapture(event.pointerId)) return;
      this.dragged = { name: this.knobs[index][1].name, x: this.pointAt(event)[0] };
      if (!this.sweeps.available) return this.propose("drag", this.dragged);
      const stop = stopAt(this.dragged.x);
      this.sweeps.move(this.dragged.name, stop, range);
      swept = { name: this.dragged.name, x: mix(range[0], range[1], Number(stop) / (HANDLE_STOPS - 1)) };
      this.wake();
    };
    knob.onlostpointercapture = () => {
      if (this.stage) this.stage.held = held;
      if (swept) this.waiting = ["drag", swept];
      [this.dragged, swept] = [null, null];
      this.settle();
    };
    knob.onkeyup = () => this.settle();
    knob.onkeydown = (event) => {
      const by = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!by || !this.stage) return;
      event.preventDefault();
      const [handle, [low, high]] = [this.knobs[index][1], this.stage.frame.xRange];
      handle.x += (by * (high - low)) / 50;
      this.propose("drag", { name: handle.name, x: handle.x });
    };
    return knob;
  }

  /** @param {boolean} on */
  setDrawing(on) {
    if (this.stage && (on || this.drawing)) {
      const [low, high] = [this.sketch?.x[0] ?? 0, this.sketch?.x.at(-1) ?? 1];
      this.stage.held = on ? [[low - (high - low) * 0.015, high + (high - low) * 0.015]] : [];
    }
    this.drawing = on;
    this.pad.hidden = !on;
    this.toggle.hidden = !this.sketch;
    this.toggle.textContent = on ? say("Done drawing") : say("Draw");
    this.wake();
  }

  listenToPad() {
    const { pad } = this;
    /** @param {PointerEvent} event */
    const stroke = (event) => {
      if (!this.sketch || !pad.hasPointerCapture(event.pointerId)) return;
      const [[x, height], { x: xs, y: ys }] = [this.pointAt(event), this.sketch];
      const knot = clamp(Math.round(((x - xs[0]) / (xs[xs.length - 1] - xs[0])) * (xs.length - 1)), 0, xs.length - 1);
      const [from, start] = this.stroking ? [this.chosen, ys[this.chosen]] : [knot, height];
      for (let i = Math.min(from, knot); i <= Math.max(from, knot); i++) {
        ys[i] = from === knot ? height : mix(start, height, (i - from) / (knot - from));
      }
      [this.chosen, this.stroking] = [knot, true];
      this.propose("draw", ys);
    };
    pad.onpointerdown = (event) => {
      pad.setPointerCapture(event.pointerId);
      stroke(event);
    };
    pad.onpointermove = stroke;
    pad.onlostpointercapture = () => {
      this.stroking = false;
      this.settle();
    };
    pad.onkeyup = () => this.settle();
    pad.onfocus = pad.onblur = this.wake;
    pad.onkeydown = (event) => {
      const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 0.05], ArrowDown: [0, -0.05] }[event.key];
      if (!move || !this.sketch) return;
      event.preventDefault();
      const ys = this.sketch.y;
      this.chosen = clamp(this.chosen + move[0], 0, ys.length - 1);
      ys[this.chosen] = clamp(ys[this.chosen] + move[1], 0, 1);
      if (move[1]) this.propose("draw", ys);
      this.wake();
    };
  }

  get belief() {
    return this.stage?.panel.marks.find((mark) => mark.cue === "belief" && mark.kind === "curve");
  }

  /** @param {Frame} frame @param {Drawing} out @param {number} opacity */
  drawFirstPrior(frame, out, opacity, named = true) {
    const { belief } = this;
    if (!this.stage || !belief?.x || !belief.y || !this.knobs.length || !opacity) return;
    const [ys, colour] = [at(belief.y, 0), this.stage.theme.colour("prior")];
    const points = Array.from(at(belief.x, 0)).flatMap((x, i) => [frame.x(x), frame.y(ys[i])]);
    out.shapes.unshift({ key: "first-prior", points, colour, opacity, width: 2.4 * opacity, dash: "3 4" });
    const [x, y] = [frame.x(this.knobs[0][1].x), frame.y(this.knobs[0][1].y)];
    if (!named || !(x > frame.left && x < frame.right)) return;
    const text = say("first prior");
    out.labels.unshift({ key: "first-prior", text, x: x - 12, y: y + 14, align: 1, colour, opacity: 0.9, small: true });
  }

  /** @param {Frame} frame @param {Drawing} out @param {number} step @param {boolean} resting */
  draw(frame, out, step, resting) {
    this.root.hidden = this.plotter.pad.hidden === true && Boolean(this.stage?.hidden.has("prior"));
    if (!this.stage || this.root.hidden) return;
    // In a drag the vertical axis moves only when it must: that is calmer, and leaves time for more pictures.
    const top = at(this.stage.panel.y, step)[1];
    if (this.dragged && !(Math.abs(Math.log(top / (this.stage.held[1]?.[1] ?? 0))) < 0.3))
      this.stage.held[1] = [0, top];
    const colour = this.stage.theme.colour("prior");
    const priors = this.knobs.filter(([, { label }]) => !label);
    if (this.hint && resting) {
      // Outcomes of 0 and 1 lie along the edges.
      const [x, y] = [frame.left + 8, mix(frame.top, frame.bottom, 0.16)];
      out.labels.unshift({
        key: "hint",
        text: this.hint,
        x,
        y,
        align: 0,
        colour: this.stage.theme.colour("quiet"),
        opacity: 1,
        small: true,
      });
    }
    if (priors.length && step > 1) this.drawFirstPrior(frame, out, 0.55, step < 30);
    for (const [knob, handle] of this.knobs) {
      const x = frame.x(this.dragged?.name === handle.name ? this.dragged.x : handle.x);
      knob.hidden = !(x >= frame.left - 1 && x <= frame.right + 1);
      knob.classList.toggle("np-distant", step > 1 && Boolean(this.belief) && !handle.label);
      knob.style.transform = `translate(${x}px, ${clamp(frame.y(handle.y), frame.top, frame.bottom)}px)`;
    }
    if (priors.length && step === 0 && resting && !this.knobs[0][0].hidden) {
      const [{ x, y }] = priors.slice(-1).map(([, handle]) => handle);
      out.labels.push({
        key: "hint",
        text: say("drag the dots"),
        x: frame.x(x) + 14,
        y: frame.y(y) - 10,
        align: 0,
        colour,
        opacity: 0.9,
        small: true,
      });
    }
    if (!this.drawing || !this.sketch) return;
    const ys = this.sketch.y;
    const points = this.sketch.x.flatMap((x, i) => [frame.x(x), mix(frame.bottom, frame.top, ys[i])]);
    const ink = this.stage.theme.colour("ink");
    out.shapes.push({ key: "sketch", points, colour: ink, opacity: 0.8, width: 1.5 });
    out.shapes.push({ key: "knots", points, colour: ink, opacity: 0.8, symbol: "circle", size: 2.5, fill: 1 });
    this.pad.setAttribute("aria-valuenow", String(Math.round(100 * ys[this.chosen])));
    if (this.pad.matches(":focus-visible")) {
      out.shapes.push({
        key: "chosen",
        points: points.slice(2 * this.chosen, 2 * this.chosen + 2),
        colour,
        opacity: 1,
        symbol: "circle",
        size: 7,
        fill: 1,
      });
    }
  }
}
