import { svg } from "../play/dom.js";
import { PLACES } from "./scene.js";

/** @import { Move } from "../play/types.js" */
/** @import { Scene } from "./scene.js" */

const GESTURE_MS = 2400;
// The fingertip rests on a character's middle.
const HAND = { x: -60, y: -60, width: 160, height: 160 };

/** The drawn hand that makes a move, or shows the child how to. */
export class Guide {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.trail = svg("path", { class: "trail" });
    this.hand = svg("g", { class: "guide", hidden: "" }, svg("use", { ...HAND, href: "#hand" }));
    scene.houses[PLACES.length - 1].after(this.trail);
    scene.element.append(this.hand);
  }

  /**
   * @param {string} state
   * @param {Move} move
   * @param {boolean} isCarrying Whether the character goes along, once.
   */
  async show(state, [who, to], isCarrying) {
    const ends = [state, to].map((where) => PLACES[where.indexOf(who)]);
    const [start, end] = ends.map(({ x, y }) => `translate(${x}px, ${y}px)`);
    this.trail.setAttribute("d", `M${ends.map(({ x, y }) => `${x} ${y - 30}`).join(" ")}`);
    this.hand.style.transform = start;
    this.hand.dataset.who = who;
    this.hand.removeAttribute("hidden");
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (isStill && !isCarrying) return;
    const easing = isStill ? "step-end" : "ease-in-out";
    const frames = { transform: [start, start, end, end], offset: [0, 0.35, 0.85, 1], easing };
    const timing = { duration: GESTURE_MS, iterations: isCarrying ? 1 : Infinity };
    this.gesture = this.hand.animate(frames, timing);
    if (!isCarrying) return;
    await this.scene.raise(who).animate(frames, timing).finished;
  }

  hide() {
    this.gesture?.cancel();
    this.trail.removeAttribute("d");
    this.hand.setAttribute("hidden", "");
  }
}
