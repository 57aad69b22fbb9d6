import { fill, html, loadArt, meter, picture, SHARED_ART } from "../play/dom.js";
import { Grid } from "./grid.js";

/** @import { CreateBoard, Move, Trial } from "../play/types.js" */

const FACES = { optimal: "face-happy", suboptimal: "face-neutral", failed: "face-sad" };

/** @type {CreateBoard} */
export async function createBoard(root, { size, trials, keys, text }, input) {
  await loadArt(SHARED_ART, new URL("art.svg", import.meta.url));
  const grid = new Grid(size);
  const [count, total, hint] = ["count", "total", "hint"].map((name) => html("p", { class: name }));
  const [done, timeLeft] = [meter(), meter()];
  const feedback = html("div", { class: "feedback", hidden: "" });
  root.append(
    html("div", { class: "score-line" }, count, done.element, total),
    html("div", { class: "stage", "aria-live": "polite" }, grid.element, feedback),
    html("div", { class: "time-left" }, timeLeft.element),
    hint,
  );
  /** @type {Trial | undefined} */
  let trial;
  /** @type {Move[]} */
  let legal = [];
  let movesShown = 0;

  addEventListener("keydown", (event) => {
    // `code` is the key's place, whatever the layout or Caps Lock make of it.
    const key = /^Key(.)$/.exec(event.code)?.[1];
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (root.hidden || !key || !keys.includes(key) || isShortcut) return;
    event.preventDefault();
    if (event.repeat) return;
    const move = legal.find(([action]) => action === key);
    if (move) input.move(move, event.timeStamp);
    else input.note("stray_key", { key }, event.timeStamp);
  });

  grid.element.addEventListener("pointerdown", (event) => {
    const { cell } = /** @type {SVGElement} */ (event.target).dataset;
    if (!cell || event.button !== 0 || !event.isPrimary) return;
    const move = legal.find(([action, to]) => action === "click" && to === cell);
    if (move) input.move(move, event.timeStamp);
    else input.note("stray_click", { cell }, event.timeStamp);
  });

  return {
    showTrial(shown, { points }) {
      trial = shown;
      root.dataset.trial = `${trial.number}`;
      count.textContent = fill(text.trial, { number: trial.number, total: trials });
      total.textContent = fill(text.total, { points: points ?? 0 });
      done.show((trial.number - 1) / trials);
      const byClick = trial.controls === "click";
      hint.replaceChildren(
        ...(byClick ? [text.click] : [...keys].map((key) => html("kbd", {}, key))),
      );
      grid.element.classList.toggle("clickable", byClick);
      grid.element.classList.remove("resting");
      grid.place(grid.clover, trial.goal);
      movesShown = Infinity;
    },

    showState(state, moves, nMoves) {
      legal = moves;
      if (nMoves > movesShown && state === grid.frog.dataset.at) grid.showWallHit();
      movesShown = nMoves;
      grid.place(grid.frog, state);
      grid.shade(moves.map(([, to]) => to).filter((to) => to !== state));
    },

    showTimeLeft: timeLeft.show,

    showVerdict({ outcome, points }, progress) {
      const earned = html("div", { class: "earned" }, `+${points}`);
      feedback.replaceChildren(picture(FACES[outcome]), earned, text[outcome]);
      // The card keeps to the half of the grid that the frog is not in.
      feedback.classList.toggle("low", Number(grid.frog.dataset.at?.slice(1)) > size / 2);
      feedback.hidden = false;
      total.textContent = fill(text.total, { points: progress.points ?? 0 });
    },

    clear() {
      feedback.hidden = true;
      grid.element.classList.add("resting");
      timeLeft.show(1);
    },
  };
}
