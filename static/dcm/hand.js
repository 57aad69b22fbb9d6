import { isShortcut } from "../play/keyboard.js";
import { EMPTY } from "./scene.js";

/** @import { Gesture, Input, Move } from "../play/types.js" */
/** @import { Point, Scene } from "./scene.js" */

/** @type {Record<string, number>} */
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** The three ways to move: a drag, a tap and then a tap, or the keyboard. */
export class Hand {
  /**
   * @param {Scene} scene
   * @param {Input} input
   */
  constructor(scene, input) {
    this.scene = scene;
    this.input = input;
    this.state = "";
    /** @type {Move[]} */
    this.legal = [];
    /** @type {{who: string, since: number} | null} In the hand, or chosen by a tap. */
    this.held = null;
    /** @type {{id: number, type: string, from: Point, kind: "first tap" | "second tap" | "drag"} | null} */
    this.pointer = null;
    scene.element.addEventListener("pointerdown", (event) => this.press(event));
    scene.element.addEventListener("pointermove", (event) => this.slide(event));
    // Only keys give the focus, so its ring needs no `:focus-visible`, which Safari 15.0 lacks.
    scene.element.addEventListener("mousedown", (event) => event.preventDefault());
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(type, (event) => this.lift(event));
    }
    addEventListener("keydown", (event) => this.type(event));
  }

  /**
   * @param {string} state
   * @param {Move[]} legal
   */
  offer(state, legal) {
    this.state = state;
    this.legal = legal;
    this.held = this.pointer = null;
    this.scene.showPieces(state);
  }

  /**
   * One pointer acts at a time.
   * @param {PointerEvent} event
   */
  press(event) {
    // A primary pointer is the only one of its type, so the last one has lifted unheard.
    if (event.isPrimary && event.pointerType === this.pointer?.type) {
      this.putBack("touch_cancelled", event.timeStamp);
    }
    if (this.pointer || event.button !== 0 || !this.legal.length) return;
    const who = characterOf(event);
    if (who && who !== this.held?.who) {
      if (this.held) this.putBack("other_character", event.timeStamp);
      this.held = { who, since: event.timeStamp };
      this.scene.raise(who);
    }
    if (!this.held) return;
    const from = this.scene.pointOf(event);
    if (!who && this.scene.placeAt(from) < 0) {
      // A near miss, or a resting thumb, leaves the character chosen.
      return this.input.note("stray_click", { who: this.held.who }, event.timeStamp);
    }
    const kind = who ? "first tap" : "second tap";
    this.pointer = { id: event.pointerId, type: event.pointerType, from, kind };
    this.scene.element.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  slide(event) {
    const { held, pointer } = this;
    if (!held || event.pointerId !== pointer?.id || pointer.kind === "second tap") return;
    const point = this.scene.pointOf(event);
    // A child's tap slides, so it is a drag only once it has left the house.
    if (this.scene.placeAt(point) !== this.state.indexOf(held.who)) pointer.kind = "drag";
    this.scene.carry(held.who, point.x - pointer.from.x, point.y - pointer.from.y);
  }

  /** @param {PointerEvent} event */
  lift(event) {
    if (event.pointerId !== this.pointer?.id) return;
    if (event.type === "pointercancel") return this.putBack("touch_cancelled", event.timeStamp);
    this.slide(event);
    const { kind, from } = this.pointer;
    this.pointer = null;
    if (kind === "first tap") return this.scene.carry(`${this.held?.who}`, 0, 0);
    this.drop(this.scene.placeAt(kind === "drag" ? this.scene.pointOf(event) : from), {
      input: `${event.pointerType}_${kind === "drag" ? "drag" : "tap"}`,
      timeStamp: event.timeStamp,
      pickedUp: this.held?.since,
    });
  }

  /**
   * Tab or an arrow chooses a character, and Enter or Space sends them to the one empty house.
   * @param {KeyboardEvent} event
   */
  type(event) {
    if (!this.legal.length || this.pointer || isShortcut(event)) return;
    const who = characterOf(event);
    if (event.key in ARROWS) {
      const clockwise = this.state.replace(EMPTY, "");
      const next = who ? clockwise.indexOf(who) + ARROWS[event.key] + clockwise.length : 0;
      this.scene.focus(clockwise[next % clockwise.length]);
    } else if (who && ["Enter", " "].includes(event.key) && !event.repeat) {
      this.held = { who, since: event.timeStamp };
      this.drop(this.state.indexOf(EMPTY), { input: "keyboard", timeStamp: event.timeStamp });
    }
  }

  /**
   * @param {number} place
   * @param {Gesture} gesture
   */
  drop(place, gesture) {
    const who = `${this.held?.who}`;
    const move = this.legal.find(([action, to]) => action === who && to[place] === who);
    if (!move) return this.putBack(whyNoMove(who, this.state[place]), gesture.timeStamp);
    this.offer(this.state, this.legal);
    this.input.move(move, gesture);
  }

  /**
   * @param {string} reason
   * @param {number} timeStamp
   */
  putBack(reason, timeStamp) {
    const { who = "", since = timeStamp } = this.held ?? {};
    const detail = { who, state: this.state, reason, held_ms: Math.round(timeStamp - since) };
    this.offer(this.state, this.legal);
    this.input.note("cancelled_drop", detail, timeStamp);
  }
}

/** @param {Event} event */
function characterOf({ target }) {
  return /** @type {Element} */ (target).closest(".piece")?.getAttribute("data-piece");
}

/**
 * @param {string} who
 * @param {string | undefined} occupant Of the house that took the drop.
 */
function whyNoMove(who, occupant) {
  if (occupant === undefined) return "outside";
  if (occupant === who) return "same_house";
  return occupant === EMPTY ? "no_bridge" : "taken";
}
