/** Mounts the player in Streamlit. Sent with every rerun, so the player itself is fetched once, over HTTP. */

/** @import {Player} from "../../core/player/player.js" */
/** @import {Outbox} from "../../core/player/outbox.js" */
/** @typedef {{player: Player, outbox: Outbox, report: (name: string, value: unknown) => void}} Mounted */

const PLAYER = "component/pages.host.player.player/";
const PLOTLY = "component/pages.host.player.plotly/plotly.min.js";
const CONNECTION = "data-test-connection-state";
const RESEND_MS = 2000;

/** @type {(address: string) => string} Relative, because Community Cloud serves the app under a prefix. */
const served = (address) => new URL(address, location.href).href;

/** @type {(tag: "script" | "link", settings: object) => Promise<unknown>} */
const attach = (tag, settings) =>
  new Promise((onload, onerror) =>
    document.head.append(Object.assign(document.createElement(tag), settings, { onload, onerror })),
  );

/**
 * Streamlit serves it with no lifetime, so the browser would fetch it on every visit.
 * @param {string} version
 */
async function fetchPlotly(version) {
  const address = `${served(PLOTLY)}?${version}`;
  const cache = await globalThis.caches?.open("nextprior").catch(() => undefined);
  const known = await cache?.match(address);
  const response = known ?? (await fetch(address));
  if (!response.ok) throw new Error(response.statusText);
  if (!known && cache) {
    for (const older of await cache.keys()) cache.delete(older);
    cache.put(address, response.clone()).catch(() => {});
  }
  return URL.createObjectURL(await response.blob());
}

/** @type {(data: Uint8Array) => {plotly: string, words?: Record<string, string>}} Before wire.js has been fetched. */
function settingsIn(data) {
  const length = new DataView(data.buffer, data.byteOffset).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(data.subarray(8, 8 + length)));
}

/** @type {any} */
const page = window;
page.nextprior ??= { mounted: new Map() };
/** @type {{loading?: Promise<any[]>, script?: Promise<string>, axes?: Promise<unknown>,
 * mounted: Map<string, Mounted>}} Outlives this module, which may be loaded again. */
const shared = page.nextprior;

/** @type {(classes: {Player: typeof Player, Outbox: typeof Outbox}) => Mounted} */
function create(classes) {
  const app = document.querySelector(`[${CONNECTION}]`);
  const online = () => !app || app.getAttribute(CONNECTION) === "CONNECTED";
  const outbox = new classes.Outbox((report) => online() && mounted.report("log", report));
  const player = new classes.Player(page.Plotly, (action, value) => {
    // A dialog that opened minutes later would be a surprise.
    if (online() || action !== "share") outbox.send(action, value);
  });
  /** @type {Mounted} */
  const mounted = { player, outbox, report: () => {} };
  const hearSweeps = () =>
    page.nextpriorSweeps && player.sweeps.hear(page.nextpriorSweeps.data, page.nextpriorSweeps.ask);
  addEventListener("nextprior-sweeps", hearSweeps);
  player.sweeps.watchSliders();
  hearSweeps();
  let wasOnline = true;
  const check = () => {
    player.showOffline(!online());
    // Streamlit throws away what is sent while it reconnects.
    if (online() && !wasOnline) setTimeout(() => player.root.isConnected && outbox.repeat(), RESEND_MS);
    wasOnline = online();
  };
  if (app) new MutationObserver(check).observe(app, { attributeFilter: [CONNECTION] });
  return mounted;
}

/** @param {{key: string, data: Uint8Array, parentElement: HTMLElement, setStateValue: Mounted["report"]}} component */
export default function ({ key, data, parentElement, setStateValue }) {
  shared.loading ??= Promise.all([
    import(served(`${PLAYER}player.js`)),
    import(served(`${PLAYER}outbox.js`)),
    attach("link", { rel: "stylesheet", href: served(`${PLAYER}player.css`) }),
  ]);
  shared.script ??= fetchPlotly(settingsIn(data).plotly);
  const { script } = shared;
  shared.loading
    .then(async ([players, outboxes]) => {
      const mounted = shared.mounted.get(key) ?? create({ ...players, ...outboxes });
      shared.mounted.set(key, mounted);
      mounted.report = setStateValue;
      if (mounted.player.root.parentNode !== parentElement) parentElement.replaceChildren(mounted.player.root);
      mounted.outbox.hear(mounted.player.load(data));
      // Plotly takes most of a second to start, so the curves are painted first, and the axes follow.
      shared.axes ??= script.then(async (src) => {
        await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(painted))));
        await attach("script", { src });
      });
      await shared.axes;
      mounted.player.usePlotly(page.Plotly);
    })
    .catch(() => {
      shared.loading = shared.script = shared.axes = undefined;
      const { words = {} } = settingsIn(data);
      const say = (/** @type {string} */ message) => words[message] || message;
      parentElement.textContent = say("The player could not be loaded. Check the connection, then reload the page.");
    });
  return () => shared.mounted.get(key)?.player.rest();
}
