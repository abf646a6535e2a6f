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

/**
 * Streamlit serves files with no lifetime, so the browser would fetch them on every visit.
 * @param {string} version
 * @returns {Promise<(address: string) => Promise<Response>>}
 */
async function cachedFetch(version) {
  const name = `nextprior ${served(PLAYER)} ${version}`;
  const cache = await globalThis.caches?.open(name).catch(() => undefined);
  for (const older of cache ? await caches.keys() : []) {
    if (older !== name && older.startsWith(name.slice(0, -version.length))) caches.delete(older);
  }
  return async (address) => {
    const known = await cache?.match(served(address));
    const response = known ?? (await fetch(served(address)));
    if (!response.ok) throw new Error(response.statusText);
    if (!known) cache?.put(served(address), response.clone()).catch(() => {});
    return response;
  };
}

/** @param {{version: string, files: string[]}} settings All are fetched at once, not each after its importer. */
async function load({ version, files }) {
  const get = await cachedFetch(version);
  const texts = new Map(
    await Promise.all(
      files.map(async (name) => /** @type {const} */ ([name, await (await get(PLAYER + name)).text()])),
    ),
  );
  const plotly = get(PLOTLY).then(async (response) => URL.createObjectURL(await response.blob()));
  const linked = new Map();
  /** @type {(name: string) => string} A module in a blob cannot import by a relative path. */
  const link = (name) => {
    const source = () =>
      texts.get(name)?.replace(/^(import [^;]*?from )"\.\/(.+)";/gm, (_, head, other) => `${head}"${link(other)}";`) ??
      "";
    if (!linked.has(name)) linked.set(name, URL.createObjectURL(new Blob([source()], { type: "text/javascript" })));
    return linked.get(name);
  };
  document.head.append(Object.assign(document.createElement("style"), { textContent: texts.get("player.css") }));
  return { ...(await import(link("player.js"))), ...(await import(link("outbox.js"))), plotly };
}

/** @type {(data: Uint8Array) => {version: string, files: string[], words?: Record<string, string>}} Before wire.js is here. */
function settingsIn(data) {
  const length = new DataView(data.buffer, data.byteOffset).getUint32(0, true);
  return JSON.parse(new TextDecoder().decode(data.subarray(8, 8 + length)));
}

/** Streamlit adds an entry when a page's bare address gets its settings, and Back would get no further than that. */
function fillBareAddressesInPlace() {
  const push = history.pushState;
  history.pushState = (...entry) => {
    const bare = !location.search && new URL(entry[2] ?? "", location.href).pathname === location.pathname;
    (bare ? history.replaceState : push).apply(history, entry);
  };
}

/** @type {any} */
const page = window;
if (!page.nextprior) fillBareAddressesInPlace();
page.nextprior ??= { mounted: new Map() };
/** @type {{loading?: Promise<any>, axes?: Promise<unknown>,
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
  shared.loading ??= load(settingsIn(data));
  shared.loading
    .then(async (loaded) => {
      const mounted = shared.mounted.get(key) ?? create(loaded);
      shared.mounted.set(key, mounted);
      mounted.report = setStateValue;
      if (mounted.player.root.parentNode !== parentElement) parentElement.replaceChildren(mounted.player.root);
      mounted.outbox.hear(mounted.player.load(data));
      // Plotly takes most of a second to start, so the curves are painted first, and the axes follow.
      shared.axes ??= loaded.plotly.then(async (/** @type {string} */ src) => {
        await new Promise((painted) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(painted))));
        await new Promise((onload, onerror) =>
          document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })),
        );
      });
      await shared.axes;
      mounted.player.usePlotly(page.Plotly);
    })
    .catch(() => {
      shared.loading = shared.axes = undefined;
      const { words = {} } = settingsIn(data);
      const say = (/** @type {string} */ message) => words[message] || message;
      parentElement.textContent = say("The player could not be loaded. Check the connection, then reload the page.");
    });
  return () => shared.mounted.get(key)?.player.rest();
}
