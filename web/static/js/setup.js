// The forms that seat players: for a new game, and in the middle of one.
import { recall, remember } from "./kept.js";
import { Seating } from "./seating.js";

const POINTS = { type: "number", min: 0, inputMode: "numeric" };

export function startSetup() {
  if (document.getElementById("setup")) newGame(document.getElementById("setup"));
  if (document.getElementById("reseat")) reseat(document.getElementById("reseat"));
}

// Draws lots for who starts, by pressing one player's button.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-lots]")) return;
  const players = target.parentElement.querySelectorAll("[data-post]");
  players[Math.floor(Math.random() * players.length)].click();
});

function reseat(form) {
  const { post } = form.dataset;
  const asGuests = form.querySelector("#as-guests");
  const seating = new Seating(form, update);
  function update() {
    form.dataset.body = JSON.stringify({ action: "move", move: { kind: "seats", players: seating.names } });
    form.dataset.post = `${post}?${new URLSearchParams(asGuests.checked ? seating.names.map((name) => ["guest", name]) : [])}`;
  }
  asGuests.addEventListener("change", update);
  seating.seat();
}

function newGame(form) {
  const part = (id) => form.querySelector(`#${id}`);
  const [soFar, { target }] = [part("so-far"), form.elements];
  const isFinal = "required" in soFar.dataset;
  const last = JSON.parse(form.dataset.last);
  const headStarts = new Map(Object.entries(last.headStart));
  const lists = [
    fieldEach(part("guests"), (name) => ({ type: "checkbox", checked: last.guests.includes(name) })),
    fieldEach(part("team"), () => ({ type: "checkbox" })),
    fieldEach(part("head-start"), (name) => ({ ...POINTS, name: "head_start", value: headStarts.get(name) ?? "" })),
    fieldEach(soFar, () => ({ ...POINTS, name: "totals", max: 999, required: isFinal })),
  ];
  const ticked = (id) => [...part(id).querySelectorAll(":checked")].map((box) => box.dataset.key);
  const seating = new Seating(form, () => {
    for (const list of lists) list(seating.inputs);
    update();
  });

  function update() {
    const { names, faces } = seating;
    form.dataset.body = JSON.stringify({ players: names, faces, guests: ticked("guests"), finished: isFinal });
    const hasTarget = target.value && !form.elements["rules.no_target"].checked;
    const reachable = target.valueAsNumber * Math.max(names.length, 2) <= Number(target.dataset.reach);
    part("far-target").hidden = isFinal || reachable || !hasTarget;
    part("team-up").disabled = ticked("team").length < 2;
    for (const field of part("head-start").querySelectorAll("input")) field.max = target.valueAsNumber - 1;
    // What is folded away, and may have come from the last game, is still in plain view.
    const chosen = [...form.querySelectorAll("[data-chosen]")].filter(isChosen).map((option) => option.dataset.chosen);
    part("chosen").textContent = [...(hasTarget ? [part("chosen").dataset.target.replace("{}", target.value)] : []), ...chosen].join(" · ");
  }

  form.addEventListener("input", update);
  // A browser cannot point at a wrong field inside a closed fold.
  form.addEventListener("invalid", (event) => unfold(event.target), true);
  form.addEventListener("click", ({ target: tapped }) => {
    if (tapped.id === "team-up") {
      const members = ticked("team");
      for (const box of part("team").querySelectorAll("input")) box.checked = false;
      seating.teamUp(members);
    } else if (tapped.matches("button[data-target]")) target.value = tapped.dataset.target;
    // Names survive a trip to teach a deck.
    else if (tapped.closest("a")) remember("players", seating.names);
    update();
  });
  seating.seat(recall("players")?.map((name) => [null, name]));
  form.addEventListener("submit", () => remember("players", null));
  // With nobody to pick from, typing is the only thing to do.
  if (!seating.people.length && !seating.names.length) seating.inputs[0].focus();
}

function isChosen(option) {
  const fields = option.matches("input") ? [option] : [...option.querySelectorAll("input:not([data-usual])")];
  return fields.some((field) => field.checked || field.valueAsNumber > 0);
}

function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

// Keeps one labelled field for each seat. What was entered follows its seat, even while the name is retyped.
function fieldEach(holder, propertiesFor) {
  const labels = new WeakMap();
  function labelOf(seat) {
    const name = seat.value.trim();
    if (!labels.has(seat)) {
      const input = Object.assign(document.createElement("input"), propertiesFor(name));
      const [label, text] = [document.createElement("label"), document.createElement("span")];
      label.className = input.type === "checkbox" ? "check" : "";
      label.append(...(input.type === "checkbox" ? [input, text] : [text, input]));
      labels.set(seat, label);
    }
    const label = labels.get(seat);
    label.querySelector("span").textContent = label.querySelector("input").dataset.key = name;
    return label;
  }
  return (seats) => holder.replaceChildren(...seats.filter((seat) => seat.value.trim()).map(labelOf));
}
