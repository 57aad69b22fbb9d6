/** @import { Ahead, Trial } from "./types.js" */
/** @typedef {{trial: Trial, stage: number[], next: Record<string, string>}} Turn */

/** The trials ahead, as the server dealt them: which one follows each outcome. */
export class Schedule {
  /** @param {Ahead} ahead */
  constructor(ahead) {
    /** @type {Map<string, Turn | null>} */
    this.turns = new Map();
    this.here = ahead.first;
    this.renewAt = 0;
    this.extend(ahead);
  }

  /** @param {Ahead} ahead */
  extend({ nodes, trials, renew_at }) {
    for (const [id, node] of Object.entries(nodes)) {
      this.turns.set(id, node && { trial: trials[node[0]], stage: node[1], next: node[2] });
    }
    this.renewAt = renew_at;
  }

  /** Null when there are no more trials, and undefined until the server has said. */
  get turn() {
    return this.turns.get(this.here);
  }

  get isRunningOut() {
    return this.turn === undefined || (this.turn?.trial.number ?? 0) >= this.renewAt;
  }

  /**
   * @param {Turn} turn
   * @param {string} outcome
   */
  advance(turn, outcome) {
    this.here = turn.next[outcome];
  }
}
