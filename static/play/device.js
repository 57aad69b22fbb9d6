// What a participant's screen and clock are like, for whoever must judge their times.

import { nextFrame } from "./clock.js";

const FRAMES = 21;
const MOST_CLOCK_READINGS = 100000;
const RESIZE_PAUSE_MS = 500;

/**
 * Logs the device now, and again when its window changes. Play does not wait for it.
 * @param {import("./session.js").Session} session
 */
export function watchDevice(session) {
  const clock_tick_ms = clockTick();
  async function log() {
    const frame_ms = await frameInterval();
    if (session.hasEnded || session.isHalted) return;
    session.note("device", {
      screen_width: screen.width,
      screen_height: screen.height,
      window_width: innerWidth,
      window_height: innerHeight,
      pixel_ratio: devicePixelRatio,
      touch_points: navigator.maxTouchPoints,
      frame_ms,
      clock_tick_ms,
      language: document.documentElement.lang,
      letters: session.screens.letters.join(" ") || null,
    });
  }
  let timer = 0;
  addEventListener("resize", () => {
    clearTimeout(timer);
    timer = setTimeout(log, RESIZE_PAUSE_MS);
  });
  log();
}

/** The median, which a few dropped frames do not move. */
async function frameInterval() {
  const intervals = [];
  for (let last = await nextFrame(); intervals.length < FRAMES; ) {
    const frame = await nextFrame();
    intervals.push(frame - last);
    last = frame;
  }
  return rounded(intervals.sort((a, b) => a - b)[FRAMES >> 1]);
}

/** The clock's smallest step, or null if it stood still for all the readings. */
function clockTick() {
  const steps = [];
  let last = performance.now();
  for (let readings = 0; readings < MOST_CLOCK_READINGS && steps.length < 5; readings++) {
    const now = performance.now();
    if (now > last) steps.push(now - last);
    last = now;
  }
  return steps.length ? rounded(Math.min(...steps)) : null;
}

/** @param {number} ms */
const rounded = (ms) => Math.round(ms * 1000) / 1000;
