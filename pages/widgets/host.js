/** Mounts the player in Streamlit. Sent with every rerun, so the player itself is fetched once, over HTTP. */

/** @import {Player} from "../../core/animation/player/player.js" */
/** @typedef {{player: Player, report: (name: string, value: unknown) => void}} Mounted */

const PLAYER = "component/pages.widgets.player.player/";
const PLOTLY = "component/pages.widgets.player.plotly/plotly.min.js";
const KEPT_EVENTS = 100;

/** @type {(address: string) => string} Relative, because Community Cloud serves the app under a prefix. */
const served = (address) => new URL(address, location.href).href;

/** @type {(tag: "script" | "link", settings: object) => Promise<unknown>} */
const attach = (tag, settings) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), settings, { onload, onerror })),
  );

/** @type {any} */
const page = window;
page.nextprior ??= { mounted: new Map() };
/** @type {{loading?: Promise<any[]>, mounted: Map<string, Mounted>}} Outlives this module, which may be loaded again. */
const shared = page.nextprior;

/** @type {(module: {Player: typeof Player}) => Mounted} */
function create(module) {
  // Streamlit keeps only a state's latest value, so each report repeats recent events, numbered.
  const log = { client: String(Math.random()), events: /** @type {[number, string, unknown][]} */ ([]) };
  let count = 0;
  /** @type {Mounted} */
  const mounted = {
    report: () => {},
    player: new module.Player(page.Plotly, (action, value) => {
      const earlier = log.events.filter(([, own]) => own !== action || !["step", "drag", "draw", "move"].includes(own));
      log.events = [...earlier.slice(-KEPT_EVENTS), [++count, action, value ?? null]];
      mounted.report("log", structuredClone(log));
    }),
  };
  return mounted;
}

/** @param {{key: string, data: Uint8Array, parentElement: HTMLElement, setStateValue: Mounted["report"]}} component */
export default function ({ key, data, parentElement, setStateValue }) {
  shared.loading ??= Promise.all([
    import(served(`${PLAYER}player.js`)),
    attach("script", { src: served(PLOTLY) }),
    attach("link", { rel: "stylesheet", href: served(`${PLAYER}player.css`) }),
  ]);
  shared.loading.then(
    ([module]) => {
      const mounted = shared.mounted.get(key) ?? create(module);
      shared.mounted.set(key, mounted);
      mounted.report = setStateValue;
      if (mounted.player.root.parentNode !== parentElement) parentElement.replaceChildren(mounted.player.root);
      mounted.player.load(data);
    },
    () => {
      shared.loading = undefined;
      parentElement.textContent = "The player could not be loaded. Check the connection, then reload the page.";
    },
  );
  return () => shared.mounted.get(key)?.player.rest();
}
