// The dialogs: for a new game, records, texts and the engine's options.

import { setTool } from "./board.js";
import { find, make, part, toast } from "./dom.js";
import { post, send, until, view } from "./server.js";

/** @import { Heading, Option, Settings, View } from "./types.js" */

/** As sgf.MaxFileSize. The server checks too, but a browser may not show why it was cut off. */
const maxFileSize = 32 << 20;

/** @param {string} id */
const dialog = (id) => find(`#${id}`, HTMLDialogElement);

/** The view on which the dialog was opened. Another tab may have changed the game since. @type {View} */
let opened;

/**
 * Sends a dialog's answer, for the game and the position that it was opened on.
 * @param {string} name
 * @param {object} [fields]
 */
const answer = (name, fields) => send(name, { id: opened.id, place: opened.place, ...fields });

/** @type {Record<string, (subject: string) => unknown>} */
const preparations = {
  "new-game": () => prepareNewGame(opened.settings),
  options: () => part("option-list").replaceChildren(...opened.options.map(optionField)),
  "open-record": listSavedGames,
  "pick-game": listGames,
  write: () => Object.assign(commentField, { value: opened.comment }),
  rename: (color) => Object.assign(nameField, { name: color, value: opened.players.find((p) => p.color === color)?.written }),
};

/**
 * @param {string} id
 * @param {string} [subject] the color, of a dialog about one player
 */
export function openDialog(id, subject = "") {
  if (!view) return;
  opened = view;
  preparations[id]?.(subject);
  dialog(id).querySelector(".error")?.replaceChildren();
  dialog(id).showModal();
}

/**
 * @param {string} id of a dialog
 * @param {() => Promise<string>} submit resolves to the reason for a refusal, or to ""
 */
function onSubmit(id, submit) {
  dialog(id).addEventListener("submit", async (event) => {
    event.preventDefault();
    settle(id, await submit());
  });
}

/**
 * Closes a dialog, or shows in it why not.
 * @param {string} id
 * @param {string} refusal
 */
function settle(id, refusal) {
  if (!refusal) {
    dialog(id).close();
    setTool("");
  } else if (dialog(id).open) {
    find(".error", HTMLElement, dialog(id)).textContent = refusal;
  } else {
    toast(refusal);
  }
}

const newGame = find("#new-game form", HTMLFormElement);

/** @param {string} name */
const input = (name) => find(`[name=${name}]`, HTMLInputElement, newGame);

/** @param {string} name */
const select = (name) => find(`[name=${name}]`, HTMLSelectElement, newGame);

/** Whether the komi is the user's own, which the rules and the handicap then leave alone. */
let komiTyped = false;

const usualKomi = () => (input("handicap").valueAsNumber > 0 ? 0.5 : select("rules").value === "japanese" ? 6.5 : 7.5);

/** @param {Settings} last */
function prepareNewGame({ color, rank, rules, seconds, fromHere: _, ...last }) {
  for (const [name, value] of Object.entries({ ...last, seconds: seconds || "" })) input(name).value = String(value);
  select("color").value = color;
  select("rules").value = rules;
  offerRanks(rank);
  komiTyped = last.komi !== usualKomi();
  input("fromHere").checked = false;
  followFromHere();
}

/** @param {string} last the rank of the last new game */
function offerRanks(last) {
  const option = opened.options.find(({ name }) => name === "rank");
  const ranks = option?.choices ?? [];
  part("rank").hidden = ranks.length === 0;
  select("rank").replaceChildren(...ranks.map((value) => make("option", { value }, value === "none" ? "No limit" : value)));
  const inForce = option?.value ?? option?.default ?? "";
  select("rank").value = inForce === option?.default && ranks.includes(last) ? last : inForce;
}

function followFromHere() {
  for (const field of [input("size"), input("handicap"), input("komi"), select("rules")]) {
    field.disabled = input("fromHere").checked;
  }
}

newGame.addEventListener("input", (event) => {
  followFromHere();
  if (event.target === input("komi")) komiTyped = input("komi").value !== "";
  else if (!komiTyped) input("komi").value = String(usualKomi());
});

onSubmit("new-game", () => {
  /** @type {Settings} */
  const settings = {
    name: input("name").value,
    color: select("color").value,
    rank: select("rank").value,
    rules: select("rules").value,
    size: input("size").value.trim(),
    clock: input("clock").value,
    handicap: Number(input("handicap").value),
    komi: Number(input("komi").value),
    seconds: Number(input("seconds").value),
    fromHere: input("fromHere").checked,
  };
  return (settings.fromHere ? answer : send)("new", { settings });
});

onSubmit("resign", () => answer("resign"));

const commentField = find("#write textarea", HTMLTextAreaElement);
onSubmit("write", () => answer("comment", { text: commentField.value }));

const nameField = find("#rename input", HTMLInputElement);
onSubmit("rename", () => answer("rename", { color: nameField.name, text: nameField.value }));

/** @typedef {HTMLInputElement | HTMLSelectElement} Field */

/** @param {Field} field */
const read = (field) => (field instanceof HTMLInputElement && field.type === "checkbox" ? String(field.checked) : field.value);

/**
 * @param {Field} field
 * @param {string} value
 */
const write = (field, value) => Object.assign(field, field.type === "checkbox" ? { checked: value === "true" } : { value });

/** @param {Option} option */
function optionField(option) {
  const help = make("small", {}, option.help);
  const field =
    option.type === "choice"
      ? make("select", { name: option.name }, ...(option.choices ?? []).map((word) => make("option", {}, word)))
      : make("input", { name: option.name, autocomplete: "off", type: option.type === "bool" ? "checkbox" : "text" });
  if (option.type === "int" || option.type === "float") {
    const step = option.type === "int" ? "1" : "any";
    Object.assign(field, { type: "number", min: option.min, max: option.max, step, required: true });
    help.append(` (${option.min} to ${option.max})`);
  }
  const reset = make("button", { type: "button", "aria-label": `Default of ${option.name}`, title: option.default }, "Default");
  /** @param {string} value */
  const show = (value) => {
    write(field, value);
    reset.disabled = value === option.default;
  };
  show(option.value ?? option.default);
  field.dataset.before = read(field);
  reset.addEventListener("click", () => show(option.default));
  field.addEventListener("input", () => reset.toggleAttribute("disabled", read(field) === option.default));
  const label =
    option.type === "bool" ? make("label", { class: "check" }, field, option.name) : make("label", {}, option.name, field);
  return make("div", { class: "wide option" }, label, reset, help);
}

// Only what was changed here is sent, so what another tab has set meanwhile stays.
onSubmit("options", async () => {
  const fields = /** @type {Field[]} */ ([...part("option-list").querySelectorAll("input, select")]);
  const changed = fields.filter((field) => read(field) !== field.dataset.before);
  const refusal = await send("options", { options: Object.fromEntries(changed.map((field) => [field.name, read(field)])) });
  return refusal || (await until((next) => !next.on.applying)).refusal;
});

/**
 * Returns a line of a list of games.
 * @param {Heading} game
 * @param {string} label that tells it from others of the same players
 * @param {() => unknown} choose
 */
function gameButton({ players, date, result }, label, choose) {
  const details = make("small", {}, [date, label].filter(Boolean).join(" · "));
  const button = make("button", { type: "button", class: "spread" }, players || "No names", make("b", {}, result), details);
  button.addEventListener("click", choose);
  return button;
}

async function listSavedGames() {
  /** @type {(Heading & {name: string})[]} */
  const games = await (await fetch("saved")).json();
  const buttons = games.map(({ name, ...game }) =>
    gameButton(game, name, async () => settle("open-record", await send("saved", { name }))),
  );
  part("saved").replaceChildren(...(buttons.length > 0 ? ["Saved games", ...buttons] : []));
}

/** A page holds this many of a collection's games, around the one on the board. Its number reaches any other. */
const mostListed = 2000;

async function listGames() {
  /** @type {Heading[]} */
  const games = await (await fetch("games")).json();
  const first = Math.max(Math.min(opened.game - mostListed / 2, games.length - mostListed), 0);
  const buttons = games.slice(first, first + mostListed).map((game, i) => {
    const n = first + i + 1;
    return gameButton(game, `game ${n}`, async () => settle("pick-game", await answer("game", { n })));
  });
  part("game-list").replaceChildren(...buttons);
  buttons[opened.game - 1 - first]?.focus();
}

/** @param {File | undefined} file */
async function upload(file) {
  if (!file) return;
  const refusal =
    file.size > maxFileSize
      ? `the file is larger than the limit of ${maxFileSize >> 20} MiB`
      : await post(`upload?name=${encodeURIComponent(file.name)}`, file);
  settle("open-record", refusal);
}

const picker = find("#upload", HTMLInputElement);
picker.addEventListener("change", async () => {
  await upload(picker.files?.[0]);
  picker.value = "";
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  upload(event.dataTransfer?.files[0]);
});
