/** @import { Board, Move, Trial, Verdict } from "./types.js" */
/** @typedef {{trial: Trial, states: [string, Move[]][], verdict: Verdict | {outcome: "unfinished"}}} Play */

export const STEP_MS = 800;

/**
 * Opens the game's own board in a frame.
 * @param {HTMLIFrameElement} frame
 * @param {unknown} layout
 * @param {Play} play
 * @returns {Promise<(step: number) => void>} Shows the board after so many moves.
 */
export async function openPlayback(frame, layout, { trial, states, verdict }) {
  await new Promise((resolve) => {
    frame.onload = resolve;
    frame.src = `${frame.dataset.src}`;
  });
  /** @type {Board} */
  const board = await /** @type {any} */ (frame.contentWindow).openBoard(layout);
  const progress = { stage: [], points: 0, sessionShare: 0 };
  return (step) => {
    const nMoves = Math.min(step, states.length - 1);
    board.clear();
    board.showTrial(trial, progress);
    board.showState(...states[nMoves], nMoves);
    if (step >= states.length && verdict.outcome !== "unfinished")
      board.showVerdict(verdict, progress);
  };
}
