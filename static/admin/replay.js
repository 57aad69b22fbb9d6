// A trial on the game's own board: the person and a bot, move for move.

import { find } from "../play/dom.js";
import { openPlayback, STEP_MS } from "../play/playback.js";

const root = find(document, "[data-replay]");
/** @type {{layout: unknown, plays: import("../play/playback.js").Play[]}} */
const { layout, plays } = JSON.parse(`${root.dataset.replay}`);
const frames = [...root.querySelectorAll("iframe")];
const boards = await Promise.all(frames.map((frame, i) => openPlayback(frame, layout, plays[i])));
const last = Math.max(...plays.map((play) => play.states.length));
let step = 0;
let timer = 0;

/** @param {number} to */
function show(to) {
  step = Math.max(0, Math.min(last, to));
  for (const board of boards) board(step);
  for (const [index, row] of [...root.querySelectorAll("tbody tr")].entries()) {
    row.classList.toggle("current", index + 1 === step);
  }
  if (step === last) setPlaying(false);
}

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  clearInterval(timer);
  if (isPlaying) timer = setInterval(() => show(step + 1), STEP_MS);
  find(root, "#play").hidden = isPlaying;
  find(root, "#pause").hidden = !isPlaying;
}

for (const [id, by] of Object.entries({ back: -1, pause: 0, step: 1 })) {
  find(root, `#${id}`).addEventListener("click", () => {
    setPlaying(false);
    show(step + by);
  });
}
find(root, "#play").addEventListener("click", () => {
  if (step === last) show(0);
  setPlaying(true);
});
show(0);
