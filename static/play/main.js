// The play page: sends what older pages left, opens a stream, and plays one session.

import { today } from "./clock.js";
import { find } from "./dom.js";
import { Network } from "./network.js";
import { Outbox } from "./outbox.js";
import { Schedule } from "./schedule.js";
import { Screens } from "./screens.js";
import { Session } from "./session.js";
import { Stream } from "./stream.js";

/** @import { CreateBoard, View } from "./types.js" */

const root = find(document, "#game");
const urls = /** @type {Record<"board" | "open" | "events", string>} */ (root.dataset);
const screens = new Screens(root);
const network = new Network((isOffline) => screens.showOffline(isOffline));

// Another key in the address is another player.
addEventListener("hashchange", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());

main().catch((error) => {
  screens.end("broken");
  throw error;
});

async function main() {
  /** @type {{createBoard: CreateBoard}} */
  const { createBoard } = await import(urls.board);
  await untilVisible();
  for (const outbox of Outbox.leftBehind(urls.events)) await new Stream(network, outbox).flush();

  const day = today();
  const opened = await network.post(urls.open, () => ({ key: location.hash.slice(1), today: day }));
  if (opened.status !== 200) return screens.end("unknown");
  /** @type {View} */
  const view = opened.body;
  screens.showScore(view.position.points);
  const schedule = new Schedule(view.ahead);
  const stream = new Stream(network, new Outbox(urls.events, view.stream), schedule);
  const session = new Session(view, stream, schedule, screens);
  if (view.due !== "finished" && view.sessions.total > 1) reloadOnNewDay(session, day);
  if (view.due === "finished" || view.due === "rest") return screens.end(view.due);
  if (view.due === "close_session") {
    session.end("left");
    await stream.flush();
    return location.reload();
  }
  stream.onLost = () => giveWay(session);
  const stopWatching = watchVisibility(session);
  const reason = await session.play(await createBoard(screens.board, view.layout, session));

  stopWatching();
  screens.show("saving");
  await stream.flush();
  if (stream.standing !== "ok") return;
  screens.showScore(session.points);
  const { position, sessions } = view;
  const wasLast = position.session + (position.in_session ? 0 : 1) >= sessions.total;
  screens.end(
    reason === "completed" || wasLast ? "finished" : sessions.one_a_day ? "rest" : "break",
  );
}

/** A tab that a browser restores in the background must not take the game over. */
async function untilVisible() {
  while (document.hidden) {
    await new Promise((resolve) => {
      document.addEventListener("visibilitychange", resolve, { once: true });
    });
  }
}

/**
 * The server no longer counts this page's events: stop, hand over the rest, and take up its state.
 * @param {Session} session
 */
async function giveWay({ clock, stream }) {
  clock.hold("lost");
  screens.end(stream.standing === "superseded" ? "superseded" : "loading");
  await stream.flush();
  if (stream.standing !== "superseded") location.reload();
}

/**
 * A page that was left open, or a tablet that slept, begins the next day with a new session.
 * @param {Session} session
 * @param {string} day
 */
function reloadOnNewDay({ clock, stream }, day) {
  const check = async () => {
    if (document.hidden || today() === day || clock.holds.has("new day")) return;
    clock.hold("new day");
    screens.end("loading");
    await stream.flush();
    location.reload();
  };
  setInterval(check, 2000);
  document.addEventListener("visibilitychange", check);
}

/** @param {Session} session */
function watchVisibility(session) {
  const { clock, stream } = session;
  let isWatching = true;
  /** @param {boolean} isHidden */
  const update = (isHidden) => {
    if (isWatching && isHidden !== clock.holds.has("hidden")) {
      if (isHidden) clock.hold("hidden");
      else clock.release("hidden");
      session.note(isHidden ? "hidden" : "visible");
    }
    if (isHidden) stream.sendLastWord();
  };
  document.addEventListener("visibilitychange", () => update(document.hidden));
  addEventListener("pagehide", () => update(true));
  update(document.hidden);
  return () => {
    isWatching = false;
  };
}
