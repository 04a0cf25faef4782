// The dialogs for a new game, for opening a record, and for the engine's options.

import { setTool } from "./board.js";
import { find, make, part, toast } from "./dom.js";
import { post, send, view } from "./server.js";

/** @import { Option } from "./types.js" */

/** As sgf.MaxFileSize. The server checks too, but a browser may not show why it was cut off. */
const maxFileSize = 32 << 20;

/** @param {string} id */
const dialog = (id) => find(`#${id}`, HTMLDialogElement);

/** @param {string} id */
export function openDialog(id) {
  if (!view) return;
  if (id === "new-game") prepareNewGame(view.sizes);
  if (id === "options") part("option-list").replaceChildren(...view.options.map(optionField));
  if (id === "open-record") listSavedGames();
  dialog(id).querySelector(".error")?.replaceChildren();
  dialog(id).showModal();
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

/** @param {[number, number]} sizes the least and the most that the engine takes */
function prepareNewGame([least, most]) {
  input("size").value ||= String(Math.max(Math.min(19, most), least));
  input("fromHere").checked = false;
  followFromHere();
}

function followFromHere() {
  for (const field of [input("size"), input("handicap"), input("komi"), select("rules")]) {
    field.disabled = input("fromHere").checked;
  }
}

newGame.addEventListener("input", (event) => {
  followFromHere();
  if (event.target !== input("handicap") && event.target !== select("rules")) return;
  const even = select("rules").value === "japanese" ? 6.5 : 7.5;
  input("komi").value = String(input("handicap").valueAsNumber > 0 ? 0.5 : even);
});

newGame.addEventListener("submit", async (event) => {
  event.preventDefault();
  const settings = {
    color: select("color").value,
    rules: select("rules").value,
    size: input("size").value.trim(),
    clock: input("clock").value,
    handicap: Number(input("handicap").value),
    komi: Number(input("komi").value),
    seconds: Number(input("seconds").value),
    fromHere: input("fromHere").checked,
  };
  settle("new-game", await send("new", { settings }));
});

/** @param {Option} option */
function optionField(option) {
  const value = option.value ?? option.default;
  const help = make("small", {}, option.help);
  if (option.type === "choice") {
    const list = make("select", { name: option.name }, ...(option.choices ?? []).map((word) => make("option", {}, word)));
    list.value = value;
    return make("label", { class: "wide" }, option.name, list, help);
  }
  const field = make("input", { name: option.name, autocomplete: "off" });
  if (option.type === "bool") {
    Object.assign(field, { type: "checkbox", checked: value === "true" });
    return make("label", { class: "wide check" }, field, option.name, help);
  }
  if (option.type === "int" || option.type === "float") {
    const step = option.type === "int" ? "1" : "any";
    Object.assign(field, { type: "number", min: option.min, max: option.max, step, required: true });
    help.append(` (${option.min} to ${option.max})`);
  }
  field.value = value;
  return make("label", { class: "wide" }, option.name, field, help);
}

find("#options form", HTMLFormElement).addEventListener("submit", async (event) => {
  event.preventDefault();
  /** @type {Record<string, string>} */
  const options = {};
  for (const field of part("option-list").querySelectorAll("input, select")) {
    if (field instanceof HTMLInputElement && field.type === "checkbox") options[field.name] = String(field.checked);
    else if (field instanceof HTMLInputElement || field instanceof HTMLSelectElement) options[field.name] = field.value;
  }
  settle("options", await send("options", { options }));
});

async function listSavedGames() {
  /** @type {{name: string, time: string}[]} */
  const games = await (await fetch("saved")).json();
  const buttons = games.slice(0, 100).map(({ name, time }) => {
    const when = make("span", { class: "faint" }, new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }));
    const button = make("button", { type: "button", class: "spread" }, name, when);
    button.addEventListener("click", async () => settle("open-record", await send("saved", { name })));
    return button;
  });
  part("saved").replaceChildren(...(buttons.length > 0 ? ["Saved games", ...buttons] : []));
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
