// Buttons and forms with `data-post` send JSON. A field's name is its path in that JSON.
import { doubtAbout, startHandover } from "./handover.js";
import { isBusy, send } from "./outbox.js";

export function startForms() {
  startHandover();
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-post]");
    if (button) post(button, bodyOf(button));
  });
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!form.dataset.post) return;
    event.preventDefault();
    const body = bodyOf(form);
    for (const field of form.elements) {
      if (field.name && (field.type !== "submit" || field === event.submitter)) fill(body, field);
    }
    post(form, body, event.submitter);
  });
}

function bodyOf(element) {
  return JSON.parse(element.dataset.body ?? "{}");
}

function fill(body, field) {
  if (field.value === "" || (field.type === "radio" && !field.checked)) return;
  const path = [...field.name.split("."), ...(field.dataset.key ? [field.dataset.key] : [])];
  const last = path.pop();
  // With no prototype, a player may be called anything.
  const holder = path.reduce((inner, key) => (inner[key] ??= Object.create(null)), body);
  holder[last] = field.type === "checkbox" ? field.checked : field.type === "number" ? field.valueAsNumber : field.value;
}

function post(element, body, button = element) {
  const question = element.dataset.ask ?? doubtAbout(body.move);
  if (isBusy() || (question && !confirm(question))) return;
  const url = new URL(element.dataset.post, location.href);
  const { revision } = document.querySelector("main").dataset;
  if (revision) url.searchParams.set("revision", revision);
  if (revision && body.action === "move") url.searchParams.set("seen", revision);
  const label = [...new Set([button?.textContent.trim(), String(body.move?.points ?? "")])].filter(Boolean).join(" ");
  send(url.href, JSON.stringify(body), element.dataset.next, { label, isTurn: body.action === "move" });
}
