import { fill, html, loadArt, meter, picture, SHARED_ART } from "../play/dom.js";
import { Hand } from "./hand.js";
import { Scene } from "./scene.js";

/** @import { CreateBoard, Trial } from "../play/types.js" */

/** @type {CreateBoard} */
export async function createBoard(root, { ladders, text }, input) {
  await loadArt(SHARED_ART, new URL("art.svg", import.meta.url));
  const scene = new Scene(text);
  const hand = new Hand(scene, input);
  const [footprints, stars, flags] = ["footprints", "stars", "flags"].map((name) =>
    html("div", { class: `tally ${name}`, role: "img", hidden: "" }),
  );
  const day = meter();
  const feedback = html("div", { class: "feedback", hidden: "" });
  root.append(
    html("div", { class: "tallies" }, footprints, stars, flags),
    html("div", { class: "stage", "aria-live": "polite" }, scene.element, feedback),
    html("div", { class: "day" }, day.element, picture("moon")),
  );
  /** @type {Trial} */
  let trial;
  /** @type {number[]} */
  let stage;

  /**
   * @param {number} step
   * @param {number} streak
   */
  function showLadder(step, streak) {
    const [steps, wins] = ladders[trial.phase] ?? [0, 0];
    showTally(stars, "star", streak, wins, fill(text.streak, { count: streak, total: wins }));
    showTally(flags, "flag", step, steps, fill(text.steps, { count: step, total: steps }));
  }

  return {
    showTrial(shown, progress) {
      trial = shown;
      stage = progress.stage;
      root.dataset.trial = `${trial.number}`;
      scene.showHouses(trial.goal);
      scene.element.classList.remove("resting");
      showLadder(stage[1], stage[2]);
      day.show(progress.sessionShare);
    },

    showState(state, legal, nMoves) {
      hand.offer(state, legal);
      const minimum = trial.minimum_shown ? trial.distance : 0;
      showTally(
        footprints,
        "step",
        minimum - nMoves,
        minimum,
        fill(text.minimum, { count: minimum }),
      );
      if (minimum) footprints.prepend(html("b", {}, `${minimum}`));
    },

    showVerdict({ outcome }, { stage: [phase, step, streak] }) {
      const hasClimbed = phase !== stage[0] || step !== stage[1];
      // The star that wins a flag shows before the row of stars starts again.
      if (hasClimbed) showLadder(stage[1] + 1, stage[2] + 1);
      else showLadder(step, streak);
      const won = outcome !== "failed";
      feedback.replaceChildren(
        picture(won ? "face-happy" : "face-sad"),
        won ? text.won : text.lost,
      );
      feedback.hidden = false;
      scene.element.classList.toggle("cheering", won);
    },

    clear() {
      feedback.hidden = true;
      scene.element.classList.remove("cheering");
      scene.element.classList.add("resting");
    },
  };
}

/**
 * A row of `total` pictures, of which the first `lit` are in colour.
 * @param {HTMLElement} row
 * @param {string} name
 * @param {number} lit
 * @param {number} total
 * @param {string} label
 */
function showTally(row, name, lit, total, label) {
  const marks = Array.from({ length: total }, () => picture(name));
  for (const [index, mark] of marks.entries()) mark.classList.toggle("lit", index < lit);
  row.replaceChildren(...marks);
  row.setAttribute("aria-label", label);
  row.hidden = total === 0;
}
