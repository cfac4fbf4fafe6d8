// The list of players, and the drawn table that they sit round.
const FEWEST = 2;
const MOST = 8;
const FACES = [...Array(MOST).keys()];
const TEAM = " & ";
const SVG = "http://www.w3.org/2000/svg";

const folded = (name) => name.normalize("NFKD").replace(/[\p{M}\s]/gu, "").toLowerCase();

export class Seating {
  constructor(form, onChange) {
    const root = form.querySelector(".seating");
    this.root = root;
    this.table = form.querySelector(".round-table g");
    this.usualFaces = new Map(JSON.parse(root.dataset.faces).map(([name, face]) => [folded(name), face]));
    this.list = root.querySelector("ol");
    this.people = JSON.parse(root.dataset.people);
    this.onChange = onChange;
    root.addEventListener("input", () => this.update());
    root.addEventListener("click", (event) => this.tapped(event.target.closest("button")));
    root.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && this.toNextBlank(event));
  }

  // Typing the names takes no tap between them. Enter never starts the game, since more players may follow.
  toNextBlank(event) {
    const blank = this.inputs.slice(this.inputs.indexOf(event.target) + 1).find((input) => !input.value);
    event.preventDefault();
    (blank ?? this.root.querySelector("[data-seat=add]")).focus();
  }

  seat(pairs = JSON.parse(this.root.dataset.seated)) {
    for (const [seat, name] of pairs) this.add(name, seat);
    while (this.inputs.length < FEWEST) this.add("");
    this.update();
  }

  get inputs() {
    return [...this.list.querySelectorAll("input")];
  }

  // Someone already in the match keeps the name of their seat, whatever they are called today.
  get names() {
    return this.inputs.map((input) => input.dataset.seat ?? input.value.trim()).filter(Boolean);
  }

  get faces() {
    return this.inputs.filter((input) => input.value.trim()).map((input) => Number(input.dataset.face));
  }

  // A face that was just picked comes first, then the one that a player had last time, then any that is free.
  giveFaces() {
    const given = new Map();
    const picked = (input) => input.dataset.picked && Number(input.dataset.picked);
    const usual = (input) => this.usualFaces.get(folded(input.dataset.seat ?? input.value));
    const free = () => FACES.find((face) => !given.has(face));
    for (const wish of [picked, usual, free]) {
      for (const input of this.inputs) {
        const face = wish(input);
        if (FACES.includes(face) && !given.has(face) && ![...given.values()].includes(input)) given.set(face, input);
      }
    }
    for (const [face, input] of given) {
      input.dataset.face = face;
      const picture = input.parentElement.querySelector("img");
      picture.src = new URL(`${face}.svg`, picture.src);
    }
  }

  // The next that nobody has. At a full table, two players swap.
  nextFace(input) {
    const own = Number(input.dataset.face);
    const holder = (face) => this.inputs.find((other) => Number(other.dataset.face) === face);
    const later = FACES.map((step) => (own + step + 1) % MOST);
    const face = later.find((each) => !holder(each)) ?? later[0];
    if (holder(face)) holder(face).dataset.picked = own;
    input.dataset.picked = face;
  }

  add(name, seat = null) {
    this.list.append(this.root.querySelector("template").content.cloneNode(true));
    const input = this.inputs.pop();
    input.value = name;
    input.readOnly = Boolean(seat);
    if (seat) input.dataset.seat = seat;
    return input;
  }

  // A team is one seat. Its names are sorted, so that it is the same team next time.
  teamUp(members) {
    const [kept, ...others] = this.inputs.filter((input) => members.includes(input.value.trim()));
    kept.value = members.flatMap((name) => name.split(TEAM)).sort((one, other) => one.localeCompare(other)).join(TEAM);
    for (const input of others) input.parentElement.remove();
    this.seat([]);
  }

  tapped(button) {
    if (!button) return;
    const row = button.closest("li");
    const { seat, person } = button.dataset;
    if (seat === "add") this.add("").focus();
    else if (seat === "face") this.nextFace(row.querySelector("input"));
    else if (seat === "remove") row.remove();
    else if (seat === "same") row.querySelector("input").value = button.value;
    else if (seat === "up") this.list.insertBefore(row, row.previousElementSibling);
    else (this.inputs.find((input) => !input.value) ?? this.add("")).value = person;
    if (seat === "up") button.focus();
    this.seat([]);
  }

  update() {
    const typed = this.inputs.map((input) => input.value.trim());
    this.inputs.forEach((input, index) => {
      input.setAttribute("aria-label", `${input.dataset.label} ${index + 1}`);
      input.required = !typed[index] && this.names.length < FEWEST;
      const known = this.people.find((person) => folded(person) === folded(input.value));
      const same = input.parentElement.querySelector(".same");
      same.hidden = !known || input.readOnly || this.people.includes(typed[index]);
      same.value = known ?? "";
      same.textContent = same.dataset.label.replace("{}", () => known);
    });
    this.root.querySelector("[data-seat=add]").hidden = typed.length >= MOST;
    for (const chip of this.root.querySelectorAll("[data-person]")) {
      chip.hidden = typed.includes(chip.dataset.person) || this.names.length >= MOST;
    }
    this.giveFaces();
    if (this.table) this.draw(typed);
    this.onChange();
  }

  // The first player sits at the bottom, and each next one to the right of the last.
  draw(names) {
    const seats = names.flatMap((name, index) => {
      const angle = (2 * Math.PI * index) / names.length;
      const [x, y] = [Math.sin(angle), Math.cos(angle)];
      const anchor = Math.abs(x) < 0.1 ? "middle" : x > 0 ? "start" : "end";
      const label = shape("text", { x: 66 * x, y: 72 * y + 5, "text-anchor": anchor });
      label.textContent = [...name].length > 10 ? `${[...name].slice(0, 9).join("")}…` : name || index + 1;
      return [shape("circle", { cx: 54 * x, cy: 54 * y, r: 6 }), label];
    });
    this.table.replaceChildren(...seats);
  }
}

function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
