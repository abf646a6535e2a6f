/** One panel: Plotly draws its axes, and the moving marks lie over them. */
import { layersOf } from "./cues.js";
import { hoverDrawing } from "./hover.js";
import { place } from "./labels.js";
import { layerName } from "./layers.js";
import { DRAWERS } from "./marks.js";
import { Painter } from "./painter.js";
import { at, ease, element, mix, reducedMotion } from "./util.js";

/** @import {Drawing, Frame, Moment, Panel, Range, Rows, Shape} from "./types.js" */
/** @import {Theme} from "./theme.js" */

const MORPH_MS = 260;
const GLIDE_MS = 110;
const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };

/** @type {(rows: Rows, moment: Moment) => Range} */
function rangeAt(rows, { before, step, land, flow }) {
  const [from, to] = [at(rows, before), at(rows, step)];
  const share = (land + flow) / 2;
  return [mix(from[0], to[0], share), mix(from[1], to[1], share)];
}

/** @type {(from: Range, to: Range, share: number) => Range} */
function approach(from, to, share) {
  const near = Math.abs(from[0] - to[0]) + Math.abs(from[1] - to[1]) < 4e-3 * (to[1] - to[0]);
  return near ? to : [mix(from[0], to[0], share), mix(from[1], to[1], share)];
}

export class Stage {
  /** @param {any} plotly @param {Panel} panel @param {Theme} theme @param {() => void} wake @param {Set<string>} hidden Layers. */
  constructor(plotly, panel, theme, wake, hidden) {
    this.hidden = hidden;
    this.plotly = plotly;
    this.panel = panel;
    this.theme = theme;
    this.painter = new Painter();
    /** @type {any} */
    this.axes = element("div", { class: "np-axes", "aria-hidden": "true" });
    this.title = element("div", { class: "np-panel-title" });
    this.root = element("div", { class: `np-panel np-${panel.slot}` }, this.axes, this.painter.svg, this.title);
    this.size = [0, 0];
    this.layout = "";
    /** @type {Range[] | null} The ranges on show. */
    this.ranges = null;
    /** @type {(Range | undefined)[]} Ranges held by the user, instead of the scene's. */
    this.held = [];
    /** @type {Shape[]} */
    this.shapes = [];
    /** @type {{from: Map<string, Shape>, start: number} | null} */
    this.morph = null;
    /** @type {number | null} */
    this.pointer = null;
    this.onZoom = () => {};
    this.lastTime = 0;
    this.lastStep = 0;
    this.root.addEventListener("pointermove", (event) => {
      this.pointer = event.buttons ? null : event.clientX - this.root.getBoundingClientRect().left;
      wake();
    });
    this.root.addEventListener("pointerleave", () => {
      this.pointer = null;
      wake();
    });
  }

  /** @param {Panel} panel @param {Theme} theme */
  load(panel, theme) {
    const sameAxes = JSON.stringify(panel.stage) === JSON.stringify(this.panel.stage);
    if (!sameAxes) [this.ranges, this.held] = [null, []];
    const from = new Map(this.shapes.map((shape) => [shape.key, shape]));
    this.morph = sameAxes && !reducedMotion() ? { from, start: performance.now() - 16 } : null;
    this.panel = panel;
    this.theme = theme;
    this.title.textContent = panel.title;
    this.layout = sameAxes && theme.paper === this.paper ? this.layout : "";
  }

  get margin() {
    const scale = this.theme.size / 16;
    const { l, r, t, b } = this.panel.stage.margin;
    return { l: Math.round(l * scale), r: Math.round(r * scale), t: Math.round(t * scale), b: Math.round(b * scale) };
  }

  /** @returns {Frame} */
  get frame() {
    const { l: left, t: top, r, b } = this.margin;
    const [right, bottom] = [this.size[0] - r, this.size[1] - b];
    const [xRange, yRange] = this.ranges ?? [
      [0, 1],
      [0, 1],
    ];
    const [across, up] = [(right - left) / (xRange[1] - xRange[0]), (top - bottom) / (yRange[1] - yRange[0])];
    const x = (/** @type {number} */ value) => left + (value - xRange[0]) * across;
    const y = (/** @type {number} */ value) => bottom + (value - yRange[0]) * up;
    return { left, right, top, bottom, xRange, yRange, x, y };
  }

  /** @param {PointerEvent} event How far across and up the axes the pointer is, from 0 to 1 within them. */
  shareAt(event) {
    const [box, { left, right, top, bottom }] = [this.root.getBoundingClientRect(), this.frame];
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    return { x, y, across: (x - left) / (right - left), up: (bottom - y) / (bottom - top) };
  }

  /** @param {boolean} moved Whether the ranges have changed. */
  drawAxes(moved) {
    const { theme, panel, size } = this;
    const [x, y] = this.ranges ?? [];
    const layout = `${size} ${theme.size}`;
    if (!x || !y) return;
    if (layout === this.layout) {
      if (moved) this.plotly?.relayout(this.axes, { "xaxis.range": [...x], "yaxis.range": [...y] });
      return;
    }
    const numbers = { exponentformat: "e", minexponent: 5 };
    // Otherwise Plotly measures every label in every frame of a moving axis.
    const style = { ...numbers, zeroline: false, automargin: false, ticklabeloverflow: "allow" };
    const lines = {
      gridcolor: theme.colour("grid"),
      linecolor: theme.colour("quiet"),
      tickcolor: theme.colour("quiet"),
    };
    const zooms = panel.slot === "main" && panel.stage.xaxis.visible !== false && matchMedia("(pointer: fine)").matches;
    const [{ name: across, ...xaxis }, { name: up, ...yaxis }] = structuredClone([
      panel.stage.xaxis,
      panel.stage.yaxis,
    ]);
    const isNew = !this.axes.on;
    this.plotly?.react(
      this.axes,
      [],
      {
        ...panel.stage,
        width: size[0],
        height: size[1],
        margin: { ...this.margin, autoexpand: false },
        font: { family: theme.font, size: theme.size * 0.88, color: theme.colour("quiet") },
        paper_bgcolor: "transparent",
        plot_bgcolor: "transparent",
        dragmode: zooms && "zoom",
        xaxis: {
          type: "linear",
          ...style,
          ...lines,
          showgrid: false,
          showline: true,
          ticks: "outside",
          ticklen: 4,
          fixedrange: !zooms,
          ...xaxis,
          range: [...x],
        },
        yaxis: {
          type: "linear",
          ...style,
          ...lines,
          nticks: 6,
          ticklabelstandoff: 4,
          fixedrange: !zooms,
          ...yaxis,
          range: [...y],
        },
      },
      CONFIG,
    );
    if (isNew) this.axes.on?.("plotly_relayout", (/** @type {object} */ change) => this.zoomed(change));
    this.layout = layout;
    this.paper = theme.paper;
    this.painter.prepare(this.frame, theme);
    this.painter.nameAxes(
      xaxis.visible === false ? "" : across,
      yaxis.visible === false ? "" : up,
      this.frame,
      size,
      theme,
    );
  }

  /** @param {object} change Plotly names each end apart only when the user has dragged. */
  zoomed(change) {
    if (!Object.keys(change).some((name) => name.endsWith("]"))) return;
    this.ranges = [[...this.axes.layout.xaxis.range], [...this.axes.layout.yaxis.range]].map(([a, b]) => [a, b]);
    this.held = [...this.ranges];
    this.onZoom();
  }

  /** @param {Moment} moment @param {Drawing} out */
  drawMarks(moment, out) {
    const { frame, theme } = this;
    this.panel.marks.forEach((mark, index) => {
      const twins = this.panel.marks
        .slice(0, index)
        .filter(({ kind, role }) => kind === mark.kind && role === mark.role);
      for (const layer of layersOf(mark, moment)) {
        if (this.hidden.has(layerName(mark, layer))) continue;
        if (this.hidden.has("interval")) layer.shaded = 0;
        const key = `${mark.role}-${mark.kind}${twins.length || ""}.${layer.key}`;
        DRAWERS[mark.kind]({ mark, layer, frame, moment, theme, key, out });
      }
    });
  }

  /**
   * @param {Moment} moment
   * @param {number} now
   * @param {(frame: Frame, out: Drawing) => void} [extras]
   * @returns {boolean} Whether it is still moving.
   */
  draw(moment, now, extras) {
    if (Math.min(...this.size) < 40) return false;
    const wanted = [this.held[0] ?? rangeAt(this.panel.x, moment), this.held[1] ?? rangeAt(this.panel.y, moment)];
    // Gliding axes would lag behind a quick scrub, and be redrawn in its every frame.
    const scrubbed = moment.whole && moment.step !== this.lastStep && now - this.lastTime < 50;
    this.lastStep = moment.step;
    const share = scrubbed || reducedMotion() ? 1 : 1 - Math.exp(-Math.min(now - this.lastTime, 34) / GLIDE_MS);
    const before = this.ranges;
    this.ranges = before ? wanted.map((range, i) => approach(before[i], range, share)) : wanted;
    this.lastTime = now;
    this.drawAxes(String(before) !== String(this.ranges));

    /** @type {Drawing} */
    const out = { shapes: [], labels: [] };
    this.drawMarks(moment, out);
    const morphed = this.morph ? ease((now - this.morph.start) / MORPH_MS + 0.15) : 1;
    for (const shape of morphed < 1 ? out.shapes : []) {
      const old = this.morph?.from.get(shape.key)?.points;
      if (old?.length !== shape.points.length) continue;
      shape.points = shape.points.map((value, i) => (Number.isNaN(old[i]) ? value : mix(old[i], value, morphed)));
    }
    this.shapes = [...out.shapes];
    extras?.(this.frame, out);
    if (this.pointer !== null && moment.whole && !this.hidden.size)
      hoverDrawing(this.panel, this.frame, moment, this.pointer, this.theme, out);
    this.painter.paint(out.shapes, place(out.labels, this.frame, this.size[0], this.theme));
    return morphed < 1 || String(wanted) !== String(this.ranges);
  }

  remove() {
    this.plotly?.purge(this.axes);
    this.root.remove();
  }
}
