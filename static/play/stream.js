import { pause } from "./network.js";

/** @import { Network } from "./network.js" */
/** @import { Outbox } from "./outbox.js" */
/** @import { Schedule } from "./schedule.js" */
/** @import { PlayEvent } from "./types.js" */

const BATCH_EVENTS = 200;

export function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Sends an outbox, one request at a time, and drops only what the server has acknowledged. */
export class Stream {
  /**
   * @param {Network} network
   * @param {Outbox} outbox
   * @param {Schedule} [schedule] Kept supplied with the trials ahead.
   */
  constructor(network, outbox, schedule) {
    this.network = network;
    this.outbox = outbox;
    this.schedule = schedule;
    this.count = 0;
    this.batchSize = BATCH_EVENTS;
    this.notBefore = 0;
    /** @type {"ok" | "resync" | "superseded" | "unknown"} */
    this.standing = "ok";
    /** Called once, when the server no longer counts this page's events. */
    this.onLost = () => {};
    this.onBell = () => {};
    this.onOutboxChange = () => {};
    this.isAsking = false;
    /** @type {Promise<void> | null} */
    this.sending = null;
  }

  /** @param {PlayEvent} event */
  add(event) {
    this.outbox.add({ n: ++this.count, ...event });
    this.onOutboxChange();
    this.flush();
  }

  /** Resolves when there is nothing left to send. */
  flush() {
    this.sending ??= this.sendAll();
    return this.sending;
  }

  /** Asks for news, even with nothing to send. */
  ask() {
    this.isAsking = this.standing === "ok";
    this.flush();
  }

  /** For a page that may be closing. No reply comes, so the outbox keeps its copy. */
  sendLastWord() {
    if (this.outbox.events.length) this.network.beacon(this.outbox.server, this.batch());
  }

  get needsTrials() {
    return this.standing === "ok" && Boolean(this.schedule?.isRunningOut);
  }

  batch() {
    const events = this.outbox.events.slice(0, this.batchSize);
    return { stream: this.outbox.token, events, ahead: this.needsTrials };
  }

  async sendAll() {
    await pause(0); // lets the browser first draw the move that added an event
    while (this.standing !== "unknown") {
      if (!this.outbox.events.length && !this.needsTrials && !this.isAsking) break;
      this.isAsking = false;
      const wait = this.notBefore - performance.now();
      if (wait > 0) await pause(wait);
      const { status, body } = await this.network.post(this.outbox.server, () => this.batch());
      this.notBefore = performance.now() + (body.pause_ms ?? 100);
      if (status === 400) {
        this.unjam();
        continue;
      }
      if (status === 200) this.outbox.dropThrough(body.acknowledged);
      if (status === 410) this.outbox.dropThrough(Infinity); // the participant was erased
      this.onOutboxChange();
      if (body.ahead) this.schedule?.extend(body.ahead);
      this.takeStanding(status === 200 ? body.standing : "unknown");
      if (body.bell && this.standing === "ok") this.onBell();
    }
    this.sending = null;
  }

  /** Finds the event that the server cannot read, and sends its text as a note instead. */
  unjam() {
    const [event] = this.outbox.events;
    if (this.batchSize === 1 && event) {
      const detail = { text: JSON.stringify(event).slice(0, 1000) };
      this.outbox.events[0] = { n: event.n, at: 0, type: "note", name: "unreadable", detail };
    }
    this.batchSize = 1;
  }

  /** @param {Stream["standing"]} standing */
  takeStanding(standing) {
    if (standing === "ok") return;
    const isNews = this.standing === "ok";
    this.standing = standing;
    if (isNews) this.onLost();
  }
}
