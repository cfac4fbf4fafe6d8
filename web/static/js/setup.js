// The forms that seat players: for a new game, and in the middle of one.
import { recall, remember } from "./kept.js";
import { Seating } from "./seating.js";

export function startSetup() {
  if (document.getElementById("setup")) newGame(document.getElementById("setup"));
  if (document.getElementById("reseat")) reseat(document.getElementById("reseat"));
}

function reseat(form) {
  const root = form.querySelector(".seating");
  const { post } = form.dataset;
  const asGuests = form.querySelector("#as-guests");
  const seating = new Seating(root, update);
  function update() {
    form.dataset.body = JSON.stringify({ action: "move", move: { kind: "seats", players: seating.names } });
    form.dataset.post = `${post}?${new URLSearchParams(asGuests.checked ? seating.names.map((name) => ["guest", name]) : [])}`;
  }
  asGuests.addEventListener("change", update);
  seating.seat(JSON.parse(root.dataset.seated));
}

function newGame(form) {
  const [starter, guests, soFar] = ["starter", "guests", "so-far"].map((id) => document.getElementById(id));
  const seating = new Seating(form.querySelector(".seating"), () => {
    listPlayers();
    update();
  });

  function listPlayers() {
    const { names } = seating;
    const chosen = starter.value;
    starter.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
    fieldEach(guests, names, { type: "checkbox" });
    fieldEach(soFar, names, { type: "number", name: "totals", min: 0, max: 999, inputMode: "numeric", required: "required" in soFar.dataset });
    // Names survive a trip to teach a deck.
    remember("players", names);
  }

  function update() {
    const { names } = seating;
    const first = Math.max(starter.selectedIndex, 0);
    const ticked = [...guests.querySelectorAll(":checked")].map((box) => box.dataset.key);
    form.dataset.body = JSON.stringify({ players: [...names.slice(first), ...names.slice(0, first)], guests: ticked, finished: "required" in soFar.dataset });
    const { target } = form.elements;
    const reachable = target.valueAsNumber * Math.max(names.length, 2) <= Number(target.dataset.reach);
    document.getElementById("far-target").hidden = reachable || !target.value || form.elements["rules.no_target"].checked;
  }

  form.addEventListener("input", update);
  form.addEventListener("submit", () => remember("players", null));
  document.getElementById("lots").addEventListener("click", () => {
    starter.selectedIndex = Math.floor(Math.random() * starter.length);
    update();
  });
  seating.seat((recall("players") ?? []).map((name) => [null, name]));
  // With nobody to pick from, typing is the only thing to do.
  if (!seating.people.length && !seating.names.length) seating.inputs[0].focus();
}

// One labelled field for each player, keeping what was already entered.
function fieldEach(holder, names, properties) {
  const old = new Map([...holder.querySelectorAll("input")].map((input) => [input.dataset.key, input.parentElement]));
  holder.replaceChildren(
    ...names.map((name) => {
      if (old.has(name)) return old.get(name);
      const label = document.createElement("label");
      const input = Object.assign(document.createElement("input"), properties);
      input.dataset.key = name;
      label.className = input.type === "checkbox" ? "check" : "";
      label.append(...(input.type === "checkbox" ? [input, name] : [name, input]));
      return label;
    }),
  );
}
