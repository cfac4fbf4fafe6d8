// The camera in the page. While it is live the Photo button is its shutter, and hands-free is a switch on it.
import { keepAwake } from "./awake.js";
import { isBusy } from "./busy.js";
import * as camera from "./camera.js";
import { device, game, isMine, onEachState } from "./device.js";
import { Frames, WHOLE } from "./frames.js";
import { recall, remember } from "./kept.js";
import { change, glimpse } from "./motion.js";
import { visit } from "./navigation.js";
import { showMessage, words } from "./notes.js";
import { send } from "./outbox.js";
import { main, onEachPage, onEachShowing } from "./showing.js";
import { LONGEST } from "./shrink.js";
import { say, takeVoice } from "./speech.js";
import { pause, post } from "./transport.js";

const TICK_MS = 300;
const RETRY_MS = 3000;
const AIM = { longest: 960, quality: 0.7, patience: 4000 };
const STEADY = 0.04; // of the picture; a hand that holds the phone changes about this much
const SVG = "http://www.w3.org/2000/svg";
const picture = document.getElementById("picture");
const view = () => document.getElementById("viewfinder");
const isHeld = () => matchMedia("(pointer: coarse)").matches;
// A place for the phone is being chosen: on the page for that, as a game begins, or by one who means to prop it.
const isAiming = () => {
  const when = view()?.dataset.aiming;
  return when === "now" || (when === "if-propped" && document.documentElement.dataset.scoring === "prop");
};
let frames = null;
let opening = false;
let failedAt = null;
let isAsked = false;
let aimed = {};
let refusal = "";
let told = "";

export const isShutter = (button) => button.dataset.source === "camera" && Boolean(view()) && camera.isLive();

export function snap() {
  picture.animate({ opacity: [0.2, 1] }, 250);
  return camera.frame(LONGEST, 0.92);
}

export function startViewfinder() {
  document.addEventListener("click", (event) => {
    const button = event.target.closest("[data-camera-wish]")?.dataset;
    if (button?.cameraWish === "hands-free") goHandsFree({ ...game, ...button });
    else if (button) choose(button.cameraWish === "open");
  });
  document.addEventListener("change", ({ target }) => target.id === "lens" && camera.useLens(target.value));
  document.addEventListener("visibilitychange", update);
  camera.video.addEventListener("playing", update);
  onEachState(update);
  onEachShowing(update);
  onEachPage(listLenses);
  setInterval(update, TICK_MS);
  aim();
}

function choose(isOpen) {
  remember("viewfinder", isOpen);
  [failedAt, isAsked] = [null, isOpen];
  update();
}

// With no camera to offer, or one that faces the player, the switch leads to the page of other ways.
function goHandsFree({ settings, page, speaker, otherwise }) {
  if (isBusy()) return;
  if (otherwise && !(camera.hasCamera && (isHeld() || camera.isOpen()))) {
    visit(otherwise);
    return;
  }
  failedAt = null;
  send(settings, JSON.stringify({ camera: device, speaker: speaker || takeVoice() }), page);
}

function isWanted() {
  if (!camera.hasCamera || document.hidden) return false;
  if (isMine("camera")) return true;
  // A guest may only want to look on, and a laptop's camera faces the player.
  const isChosen = recall("viewfinder") ?? (game.owner && isHeld());
  return Boolean(isChosen && game.viewfinder && !game.camera && failedAt === null && (view() || camera.isOpen()));
}

function update() {
  if (document.hidden && camera.staysOpen) return;
  const isLive = camera.isLive();
  if (!isWanted()) camera.close();
  else if (!opening && (!camera.isOpen() || camera.isBroken())) open();
  if (frames && !frames.isWanted) frames.stop();
  if (!frames?.isWanted) frames = isMine("camera") && camera.hasCamera ? new Frames(showAim) : null;
  keepAwake("camera", camera.isOpen());
  place(isLive && camera.isOpen());
}

async function open() {
  if (failedAt !== null && performance.now() - failedAt < RETRY_MS) return;
  opening = true;
  try {
    await camera.open();
    [failedAt, refusal] = [null, ""];
    showAim({});
    listLenses();
  } catch ({ name }) {
    refusal = { NotFoundError: game.noCamera, NotReadableError: game.cameraBusy }[name] ?? words.refused;
    // Unasked, the camera app simply stays the way to take a photo.
    if (isAsked) showMessage(refusal);
    failedAt = performance.now();
  }
  opening = isAsked = false;
}

// One <video> moves between the game's page and a corner of the others, since a hidden one may stop.
function place(isLive) {
  const home = document.getElementById("viewfinder-picture") ?? document.getElementById("camera-corner");
  if (picture.parentElement !== home) home.append(picture);
  camera.play();
  const { classList } = document.body;
  classList.toggle("has-camera", camera.hasCamera);
  classList.toggle("viewing", camera.isOpen());
  classList.toggle("shutter", isLive);
  classList.toggle("filming", isMine("camera"));
  classList.toggle("aiming", isAiming());
  write(view()?.querySelector(".aim"), frames?.isFull ? words.full : (aimed.name ?? aimed.warning ?? (isAiming() ? aimed.place : "")));
  const why = isMine("camera") && !camera.isOpen() ? (camera.hasCamera ? refusal : game.noCamera) : "";
  write(document.querySelector(".refusal"), why);
  if (why && why !== told && isMine("speaker")) say(why);
  told = why;
}

function write(line, text = "") {
  if (line && line.textContent !== text) line.textContent = text;
}

async function listLenses() {
  const choice = document.getElementById("lens");
  if (!choice || !camera.isOpen()) return;
  const lenses = await camera.lenses();
  choice.replaceChildren(...lenses.map(({ id, label, inUse }) => new Option(label, id, false, inUse)));
  choice.closest("label").hidden = lenses.length < 2;
}

// Outlines the tiles once for each steady view, so that a phone that lies on the table costs nothing.
async function aim() {
  let [before, outlined] = [null, null];
  for (;;) {
    await pause(TICK_MS);
    if (frames || !view() || !camera.isLive() || isBusy()) {
      if (frames || !camera.isOpen()) outlined = null;
      continue;
    }
    const now = glimpse();
    const isSteady = change(before, now) < STEADY;
    before = now;
    if (outlined?.revision === main().dataset.revision && change(outlined.glimpse, now) < STEADY) continue;
    if (outlined) showAim({});
    outlined = null;
    const body = isSteady && (await camera.frame(isAiming() ? WHOLE : AIM.longest, AIM.quality));
    if (!body) continue;
    const query = new URLSearchParams({ ...("marks" in document.documentElement.dataset && { marks: 1 }), ...(isAiming() && { propped: 1 }) });
    const reply = await post(`${game.viewfinder}?${query}`, body, AIM);
    if (reply?.status === 200 && !frames) showAim(reply.answer);
    if (reply) outlined = { glimpse: now, revision: main().dataset.revision };
  }
}

function showAim(answer) {
  // Most frames are not read, and bring the same again.
  const [before, { outlines = [], room }] = [aimed, answer];
  aimed = answer;
  if (String(outlines) === String(before.outlines)) return;
  const shapes = outlines.map((corners) => {
    const shape = document.createElementNS(SVG, "polygon");
    shape.setAttribute("points", corners.join(" "));
    return shape;
  });
  picture.querySelector("svg").replaceChildren(...shapes);
  picture.style.setProperty("--cell", room ? room.map((tiles) => `${100 / tiles}%`).join(" ") : "0 0");
}
