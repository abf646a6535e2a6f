/** What the user did, numbered and repeated until the server confirms it. See core/state/events.py. */

/** @typedef {{client: string, session: string, attempt: number, events: [number, string, unknown][]}} Report */

/** Of these only the latest matters. */
const SUPERSEDED = ["step", "drag", "draw", "move", "layers"];

export class Outbox {
  /** @param {(report: Report) => void} post */
  constructor(post) {
    this.post = post;
    this.count = 0;
    /** @type {Report} */
    this.report = { client: String(Math.random()), session: "", attempt: 0, events: [] };
  }

  /** @param {string} action @param {unknown} [value] */
  send(action, value) {
    const { events } = this.report;
    if (SUPERSEDED.includes(action) && events.at(-1)?.[1] === action) events.pop();
    events.push([++this.count, action, value ?? null]);
    this.repeat();
  }

  repeat() {
    if (!this.report.events.length) return;
    this.report.attempt += 1;
    this.post(structuredClone(this.report));
  }

  /** @param {{session?: string, confirmed?: Record<string, number>}} server */
  hear({ session = "", confirmed = {} }) {
    const { report } = this;
    const resumed = report.session && report.session !== session;
    report.events = report.events.filter(([number]) => number > (confirmed[report.client] ?? 0));
    report.session = session;
    if (resumed) this.send("resume");
  }
}
