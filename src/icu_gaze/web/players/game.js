// The players' page. Places are the board's columns and rows, counted from the middle of its lowest row.

import { Robot } from "./robot.js";

const SIDES = ["right", "left"]; // seat 0 is on the robot's left
const DRAG = 0.15; // cells that a pressed mouse moves before it takes the letter
const SEND_EVERY = 40; // milliseconds, during a drag

const $ = (id) => document.getElementById(id);
const robot = new Robot($("robot"));
const tiles = new Map();
let line, game, seat, press;

function rules({ scene, players, byHand }) {
  const ask = byHand ? "hold your right hand over" : "click";
  const take = byHand ? "Raise your left hand to your forehead to grab" : "Drag";
  const read = `Follow its eyes, or ${ask} a letter: a smile means yes, and a frown no.`;
  const carry = byHand ? `${take} a letter, and lower it over a socket.` : "Drag letters into the sockets.";
  const answer = byHand ? `${take} your answer.` : "Drag a letter away to give it as your answer.";
  const treasure = "Your own word wins treasure, and the richer player wins.";
  return {
    puzzle: [
      "Spell the secret word above the gate before the air runs out.",
      `Bit knows it, but cannot speak. ${read}`,
      players.length > 1 ? `${carry} ${treasure}` : `${carry} Bit will look at the right one.`,
    ],
    gaze: ["This is Bit, who cannot speak.", "It looks at two of these letters in turn. Which two?", answer],
    emotion: [
      "Bit is sad, for it has lost its favourite letter.",
      `To find it, ${ask} each letter, and watch Bit's face.`,
      answer,
    ],
    intention: [
      "These letters make a word, and Bit knows which.",
      `${take} a letter, and wait. Bit looks at you, and then at its socket.`,
      "Let go of the letter there.",
    ],
  }[scene];
}

function ending({ scene, outcome, winner, players, word }) {
  const isWord = scene === "puzzle" || scene === "intention";
  const answer = isWord ? `The word was ${word.join("").toUpperCase()}.` : `It was ${word.join(" and ").toUpperCase()}.`;
  if (outcome === "guessed") return ["Not quite", `${answer} You found that only after a wrong answer.`];
  if (outcome !== "solved") return ["Out of air", answer];
  if (scene !== "puzzle") return ["Well done", answer];
  const result = winner === null ? "It is a draw." : `The player on the ${SIDES[winner]} wins.`;
  return ["The gate opens!", players.length > 1 ? `${answer} ${result}` : answer];
}

function send(type, fields) {
  if (line.readyState === WebSocket.OPEN) line.send(JSON.stringify({ type, ...fields }));
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function put(element, [column, row]) {
  element.style.setProperty("--column", column);
  element.style.setProperty("--row", row);
}

function showTiles() {
  const layout = JSON.stringify(game.tiles.map((tile) => [tile.id, tile.at]));
  if (layout !== $("tiles").dataset.layout) {
    $("tiles").dataset.layout = layout;
    tiles.clear();
    for (const tile of game.tiles) {
      const element = Object.assign(document.createElement("div"), { id: tile.id });
      element.classList.add("tile", "placed", tile.kind, SIDES[tile.seat]);
      put(element, tile.at);
      // On a phone, a private word lies in a row under the board.
      const word = game.tiles.filter((each) => each.kind === tile.kind && each.seat === tile.seat);
      element.style.setProperty("--place", word.indexOf(tile) - (word.length - 1) / 2);
      tiles.set(tile.id, element);
    }
    $("tiles").replaceChildren(...tiles.values());
  }
  const shared = game.tiles.filter((tile) => tile.kind === "shared");
  for (const tile of game.tiles) {
    const element = tiles.get(tile.id);
    const answer = game.word?.[shared.indexOf(tile)];
    write(element, (answer ?? tile.letter).toUpperCase());
    element.classList.toggle("missed", Boolean(answer) && answer !== tile.letter);
    element.classList.toggle("open", Boolean(press?.carrying) && mayFill(tile));
  }
}

const mayFill = (tile) => tile.kind === "shared" || (tile.kind === "private" && tile.seat === seat);
const isWatching = () => game.readOnly || seat === null;

function showPlayers() {
  SIDES.forEach((side, index) => {
    const player = game.players[index];
    const hand = $(`hand-${side}`);
    // The page's own drag is drawn from the mouse, which is sooner than from the game.
    const own = press?.carrying && index === seat;
    const at = own ? press.at : player?.at;
    const isOn = (tile) => Math.hypot(tile.at[0] - at[0], tile.at[1] - at[1]) < 0.7;
    const matters = at && (own || game.byHand || player.holding || game.tiles.some(isOn));
    hand.hidden = !matters || Boolean(game.outcome);
    if (at) put(hand, at);
    write(hand, (own ? press.letter : (player?.holding ?? "")).toUpperCase());
    const plate = $(`seat-${side}`);
    plate.hidden = !game.tiles.some((tile) => tile.kind === "private");
    const mine = index === seat && !game.byHand;
    plate.disabled = game.byHand || game.readOnly;
    plate.ariaPressed = mine;
    write(plate.firstElementChild, mine ? "You" : `${side} player`);
    write(plate.lastElementChild, String(player?.treasures ?? 0));
  });
}

function show() {
  if (!game) return;
  document.body.dataset.outcome = game.outcome;
  put($("robot"), game.eyes);
  showTiles();
  showPlayers();
  rules(game).forEach((rule, index) => write($("rules").children[index], rule));
  const left = Math.ceil(game.air);
  write($("seconds"), `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
  $("air").style.setProperty("--share", game.air / game.fullAir);
  $("air").classList.toggle("low", game.air < 0.2 * game.fullAir);
  $("choices").hidden = game.isTrial || isWatching();
  for (const count of [1, 2]) $(`players-${count}`).ariaPressed = game.players.length === count;
  $("rules").hidden = Boolean(game.outcome);
  $("ending").hidden = !game.outcome;
  if (game.outcome) ending(game).forEach((text, index) => write($("ending").children[index], text));
  const why = game.readOnly ? "This page can only watch." : "Every seat is taken. To play here, close another tab.";
  const notice = isWatching() && !game.byHand ? why : "";
  write($("notice"), robot.gl ? notice : "Bit cannot be drawn, since this browser has no WebGL.");
}

function cellOf(event) {
  const origin = $("origin").getBoundingClientRect(); // which is one cell wide
  return [(event.clientX - origin.left) / origin.width, (origin.top - event.clientY) / origin.width];
}

const point = ([column, row], pressed) => send("Mouse", { column, row, pressed });

$("tiles").addEventListener("pointerdown", (event) => {
  const tile = game.tiles.find((each) => each.id === event.target.id);
  if (press || event.button || !tile?.letter || game.outcome || isWatching()) return;
  if (tile.kind !== "box" && !mayFill(tile)) return;
  $("tiles").setPointerCapture(event.pointerId);
  press = { id: event.pointerId, tile, letter: tile.letter, from: cellOf(event) };
});

$("tiles").addEventListener("pointermove", (event) => {
  if (press?.id !== event.pointerId) return;
  press.at = cellOf(event);
  const under = document.elementFromPoint(event.clientX, event.clientY);
  press.to = game.tiles.find((tile) => tile.kind === "private" && tile.id === under?.id)?.at ?? press.at;
  if (!press.carrying) {
    if (Math.hypot(press.at[0] - press.from[0], press.at[1] - press.from[1]) < DRAG) return;
    press.carrying = true;
    point(press.tile.at, true);
  }
  // Sent a little later, so that the game hears where a mouse comes to rest.
  press.timer ??= setTimeout(() => {
    press.timer = null;
    point(press.to, true);
  }, SEND_EVERY);
  show();
});

for (const kind of ["pointerup", "pointercancel"]) {
  $("tiles").addEventListener(kind, (event) => {
    if (press?.id !== event.pointerId) return;
    clearTimeout(press.timer);
    // A hand over a letter in a socket is about to remove it, so Bit would frown at a right one.
    if (press.carrying || press.tile.kind === "box") point(press.carrying ? press.to : press.tile.at, false);
    press = null;
    show();
  });
}

function begin(players) {
  const question = `End this game${game.players.length > 1 ? " for both players" : ""}, and begin a new one?`;
  if (!game.isUnderWay || confirm(question)) send("NewGame", { players });
}

$("new-game").onclick = () => begin(game.players.length);
for (const players of [1, 2]) {
  $(`players-${players}`).onclick = () => players !== game.players.length && begin(players);
}
SIDES.forEach((side, index) => ($(`seat-${side}`).onclick = () => send("Sit", { seat: index })));

function connect() {
  line = new WebSocket(`${location.origin.replace("http", "ws")}/game`);
  line.onopen = () => send("Sit", { seat: JSON.parse(sessionStorage.getItem("seat")) });
  line.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.shapes) robot.build(message.shapes);
    else if (message.poses) robot.move(message.poses);
    else {
      if ("seat" in message) sessionStorage.setItem("seat", (seat = message.seat));
      game = message.game ?? game;
      document.body.classList.toggle("waiting", !game);
      show();
    }
  };
  line.onclose = () => {
    game = null;
    clearTimeout(press?.timer);
    press = null;
    document.body.classList.add("waiting");
    write($("notice"), "Please wait for the next game.");
    setTimeout(connect, 500);
  };
}

connect();
