/** Runs in the page before its own scripts. Timing here leaves out the delays of the driver. Times are in seconds. */
(() => {
  const PATIENCE_MS = 60_000;
  const traffic = { received: 0, sent: 0 };
  let pressedAt = 0;
  let roundTripMs = 0;

  /** @type {(data: any) => number} */
  const size = (data) => data.byteLength ?? data.size ?? data.length;

  // The DevTools protocol could count these too, but it copies every message, which slows what is being timed.
  window.WebSocket = class extends WebSocket {
    /** @param {ConstructorParameters<typeof WebSocket>} given */
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data }) => {
        traffic.received += size(data);
      });
    }

    /** @param {any} data */
    send(data) {
      traffic.sent += size(data);
      if (roundTripMs) setTimeout(() => super.send(data), roundTripMs);
      else super.send(data);
    }
  };

  addEventListener(
    "keydown",
    (event) => {
      pressedAt = event.timeStamp;
    },
    true,
  );

  /** @type {() => Promise<number>} */
  const nextFrame = () => new Promise(requestAnimationFrame);
  /** @type {(ms: number) => Promise<void>} */
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

  /** What tells one picture from the next. @param {string} selector */
  function shown(selector) {
    const found = document.querySelector(selector);
    return found?.getAttribute("data-scene") ?? found?.textContent;
  }

  /** Calls back with each new picture, until the result is called. @param {string} selector @param {() => void} seen */
  function watch(selector, seen) {
    let last = shown(selector);
    const observer = new MutationObserver(() => {
      const now = shown(selector);
      if (!now || now === last) return;
      last = now;
      seen();
    });
    observer.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["data-scene"],
    });
    return () => observer.disconnect();
  }

  /** @type {(selector: string) => Promise<number>} */
  const nextPicture = (selector) =>
    new Promise((resolve, reject) => {
      const deadline = performance.now() + PATIENCE_MS;
      const timer = setInterval(() => {
        const fault = shown("[data-testid=stException], [data-testid=stAlertContentError]");
        if (!fault && performance.now() < deadline) return;
        clearInterval(timer);
        reject(new Error(fault ?? `No new picture in ${selector}`));
      }, 1000);
      const stop = watch(selector, () => {
        resolve(performance.now());
        clearInterval(timer);
        stop();
      });
    });

  /** @param {number} seconds @param {() => boolean} eachFrame Says whether to go on. */
  async function frameRate(seconds, eachFrame) {
    const start = await nextFrame();
    let [now, frames] = [start, 0];
    while (now - start < 1000 * seconds && eachFrame()) {
      now = await nextFrame();
      frames++;
    }
    return (1000 * frames) / (now - start);
  }

  /** @type {(player: Element) => HTMLInputElement} */
  const scrubberOf = (player) => /** @type {HTMLInputElement} */ (player.querySelector("input[type=range]"));

  /** @type {() => Promise<number> | number} Ends the measurement that is under way. */
  let finish = () => Number.NaN;

  const probe = {
    received: () => traffic.received,
    result: () => finish(),

    /** As if the server were far away. @param {number} ms */
    delay(ms) {
      roundTripMs = ms;
    },

    /** The bytes of scripts and styles that came from no cache. */
    fetched: () =>
      /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"))
        .filter(({ name }) => /\.(js|css)(\?|$)/.test(name))
        .reduce((sum, { transferSize }) => sum + transferSize, 0),

    /** @param {number} count */
    async frames(count) {
      for (let i = 0; i < count; i++) await nextFrame();
    },

    /** From the start of navigation. @param {string} selector */
    firstPicture: async (selector) => (shown(selector) ? performance.now() : await nextPicture(selector)) / 1000,

    /** From the last key pressed to the new picture. @param {string} selector */
    timeChange(selector) {
      const drawn = nextPicture(selector);
      finish = async () => ((await drawn) - pressedAt) / 1000;
    },

    /** New pictures a second. @param {string} selector */
    countPictures(selector) {
      const start = performance.now();
      let count = 0;
      const stop = watch(selector, () => count++);
      finish = () => {
        stop();
        return (1000 * count) / (performance.now() - start);
      };
    },

    /** The share of a slider's new labels whose picture is ready for the next frame. @param {Element} slider @param {string} selector */
    countFollowed(slider, selector) {
      let [moves, followed] = [0, 0];
      const observer = new MutationObserver(async () => {
        const label = slider.getAttribute("aria-valuetext");
        moves++;
        await Promise.resolve();
        if (shown(selector)?.endsWith(` ${label}`)) followed++;
      });
      observer.observe(slider, { attributeFilter: ["aria-valuetext"] });
      finish = () => (100 * followed) / moves;
    },

    /** Waits out the script and any morphing, which would take time from the next measurement. */
    async rest() {
      const deadline = performance.now() + PATIENCE_MS;
      let busy = true;
      const observer = new MutationObserver(() => {
        busy = true;
      });
      observer.observe(document, { subtree: true, childList: true, attributes: true });
      while (busy || !document.querySelector("[data-test-script-state=notRunning]")) {
        if (performance.now() > deadline) throw new Error("The page never came to rest");
        busy = false;
        await sleep(80);
      }
      observer.disconnect();
    },

    /** The player draws in every animation frame while it plays. @param {Element} player @param {number} seconds */
    async play(player, seconds) {
      const button = /** @type {HTMLElement} */ (player.querySelector(".np-play"));
      const [before, first] = [traffic.received + traffic.sent, player.getAttribute("data-step")];
      button.click();
      await nextFrame();
      const playing = () => button.textContent === "Pause";
      const rate = await frameRate(seconds, playing);
      const bytes = traffic.received + traffic.sent - before;
      if (player.getAttribute("data-step") === first) throw new Error("The player did not move");
      if (playing()) button.click();
      return [rate, bytes];
    },

    /** To and fro over the whole scene, a new step in every frame. @param {Element} player @param {number} seconds */
    scrub(player, seconds) {
      const scrubber = scrubberOf(player);
      const last = Number(scrubber.max);
      let [step, stride] = [0, Math.ceil(last / 60)];
      return frameRate(seconds, () => {
        if (step + stride > last || step + stride < 0) stride = -stride;
        step += stride;
        scrubber.valueAsNumber = step;
        return scrubber.dispatchEvent(new Event("input", { bubbles: true }));
      });
    },
  };
  Object.assign(window, { probe });
})();
