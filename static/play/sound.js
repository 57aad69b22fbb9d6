import { html, picture } from "./dom.js";
import { withStorage } from "./storage.js";

const NOTE_SECONDS = 0.12;
const LOUDNESS = 0.12;

/** Short tunes, and the button that mutes them. Nothing ever waits for a sound. */
export class Sound {
  /**
   * @param {string} label
   * @param {import("./types.js").Input} input
   */
  constructor(label, input) {
    this.isOn = !withStorage(() => sessionStorage.getItem("muted"));
    this.button = html("button", { class: "mute", "aria-label": label });
    this.button.addEventListener("click", ({ timeStamp }) => {
      this.isOn = !this.isOn;
      withStorage(() => sessionStorage.setItem("muted", this.isOn ? "" : "yes"));
      input.note("sound", { on: this.isOn }, timeStamp);
      this.draw();
    });
    this.draw();
    if (!this.isOn) input.note("sound", { on: false }, performance.now());
    // Opening the audio device can take many frames, so it is done before any trial.
    try {
      const audio = new AudioContext();
      this.audio = audio;
      // Browsers let it start only after a gesture.
      for (const type of ["pointerup", "keydown"]) {
        addEventListener(type, () => audio.state === "running" || audio.resume().catch(() => {}));
      }
    } catch {
      this.button.hidden = true;
    }
  }

  draw() {
    this.button.setAttribute("aria-pressed", `${this.isOn}`);
    this.button.replaceChildren(picture(this.isOn ? "sound-on" : "sound-off"));
  }

  /** @param {number[]} pitches In hertz. */
  play(pitches) {
    const { audio } = this;
    // Notes given to a device that has not started would all sound later, at once.
    if (!this.isOn || audio?.state !== "running") return;
    for (const [index, pitch] of pitches.entries()) {
      const [voice, volume] = [audio.createOscillator(), audio.createGain()];
      const start = audio.currentTime + index * NOTE_SECONDS;
      voice.frequency.value = pitch;
      volume.gain.setValueAtTime(0, start);
      volume.gain.linearRampToValueAtTime(LOUDNESS, start + 0.01);
      volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
      voice.connect(volume).connect(audio.destination);
      voice.start(start);
      voice.stop(start + 2 * NOTE_SECONDS);
    }
  }
}
