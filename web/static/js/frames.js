// Hands-free: this phone's frames, in order. Most are small glimpses; the server says when it wants a whole picture.
import { frame, isLive, video } from "./camera.js";
import { device, game, isMine } from "./device.js";
import { showOffline } from "./notes.js";
import { pause, post } from "./transport.js";

export const WHOLE = 1920; // pixels
const GLIMPSE = 384;
const QUALITY = 0.85;
const RETRY_MS = 1000;
const PATIENCE_MS = 8000;
const SOONEST_MS = 50;
// While no answer comes: between frames, between whole ones, and the wait after which only whole ones are kept.
const [KEEPING_MS, WHOLE_EVERY_MS, FAR_BEHIND_MS] = [400, 1200, 5000];
const MOST_BYTES = 150 * 2 ** 20;

export class Frames {
  waiting = [];
  next = { at: 0, isWhole: true };
  wholeAt = 0;

  // `onAnswer` gets the aim for a frame that is not long past.
  constructor(onAnswer) {
    this.url = game.frames;
    this.onAnswer = onAnswer;
    this.take();
  }

  get isWanted() {
    return isMine("camera") && game.frames === this.url && !this.stopped;
  }

  get isFull() {
    return this.waiting.reduce((sum, { picture }) => sum + picture.size, 0) > MOST_BYTES;
  }

  // Frames that wait are still sent, since they may hold plays.
  stop() {
    this.stopped = true;
    showOffline("frames", false);
  }

  async take() {
    while (this.isWanted) {
      const isNew = !document.hidden && isLive() && video.currentTime !== this.lastTime;
      const [now, oldest, newest] = [Date.now(), this.waiting[0]?.at, this.waiting.at(-1)?.at];
      const isWholeDue = now - this.wholeAt >= WHOLE_EVERY_MS;
      if (isNew && !oldest && now >= this.next.at) await this.add(this.next.isWhole);
      else if (isNew && now - newest >= KEEPING_MS && (isWholeDue || now - oldest < FAR_BEHIND_MS) && !this.isFull) await this.add(isWholeDue);
      await pause(Math.max(this.next.at - Date.now(), SOONEST_MS));
    }
  }

  async add(isWhole) {
    const at = Date.now();
    this.lastTime = video.currentTime;
    if (isWhole) this.wholeAt = at;
    const picture = await frame(isWhole ? WHOLE : GLIMPSE, QUALITY);
    if (picture && this.waiting.push({ at, picture, isWhole }) === 1) this.send();
  }

  async send() {
    let failures = 0;
    while (this.waiting.length) {
      const [{ at, picture, isWhole }] = this.waiting;
      const query = new URLSearchParams({ camera: device, age: Math.max(Date.now() - at, 0) / 1000, ...(!isWhole && { glimpse: 1 }) });
      const reply = await post(`${this.url}?${query}`, picture, { patience: PATIENCE_MS });
      failures = !reply || reply.status === 408 ? failures + 1 : 0;
      if (failures !== 1) showOffline("frames", failures > 1 && this.isWanted);
      if (reply?.status === 200) {
        this.next = { at: at + reply.answer.wait * 1000, isWhole: reply.answer.whole };
        if (this.waiting.length < 3 && this.isWanted) this.onAnswer(reply.answer);
      } else await pause(RETRY_MS);
      if (reply?.status === 409) this.waiting = [];
      else if (!failures) this.waiting.shift();
    }
  }
}
