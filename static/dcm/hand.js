import { EMPTY } from "./scene.js";

/** @import { Input, Move } from "../play/types.js" */
/** @import { Scene } from "./scene.js" */

/** Dragging, with a mouse, a finger or a pen. One pointer at a time holds one character. */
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
    /** @type {{who: string, pointer: number, since: number} | null} */
    this.held = null;
    const { element } = scene;
    element.addEventListener("pointerdown", (event) => this.pickUp(event));
    element.addEventListener("pointermove", (event) => {
      if (event.pointerId === this.held?.pointer) scene.carry(this.held.who, scene.pointOf(event));
    });
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(type, (event) => this.drop(event));
    }
    element.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  /**
   * @param {string} state
   * @param {Move[]} legal
   */
  offer(state, legal) {
    this.state = state;
    this.legal = legal;
    this.held = null;
    this.scene.showPieces(state);
  }

  /** @param {PointerEvent} event */
  pickUp(event) {
    const who = /** @type {Element} */ (event.target).closest(".piece")?.getAttribute("data-piece");
    if (!who || this.held || event.button !== 0 || !this.legal.length) return;
    this.held = { who, pointer: event.pointerId, since: event.timeStamp };
    this.scene.element.setPointerCapture(event.pointerId);
    this.scene.carry(who, this.scene.pointOf(event));
  }

  /** @param {PointerEvent} event */
  drop(event) {
    if (event.pointerId !== this.held?.pointer) return;
    const { who, since } = this.held;
    const place = this.scene.placeAt(this.scene.pointOf(event));
    const move = this.legal.find(([action, to]) => action === who && to[place] === who);
    const wasCancelled = event.type === "pointercancel";
    this.offer(this.state, this.legal);
    if (move && !wasCancelled) {
      this.input.move(move, event.timeStamp, since);
    } else {
      const reason = wasCancelled ? "touch_cancelled" : whyNoMove(who, this.state[place]);
      const held_ms = Math.round(event.timeStamp - since);
      this.input.note(
        "cancelled_drop",
        { who, state: this.state, reason, held_ms },
        event.timeStamp,
      );
    }
  }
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
