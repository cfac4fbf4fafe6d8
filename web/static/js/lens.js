// Opens the phone's main camera, or the one that was chosen.
import { recall } from "./kept.js";
import { LONGEST } from "./shrink.js";

// A frame is softer than a photo, so ask for as much as a photo would keep.
const WANTED = { width: { ideal: LONGEST }, height: { ideal: (LONGEST * 3) / 4 }, frameRate: { ideal: 15 } };
const ANDROID_BACK = /^camera2? (\d+), facing back/i;

const ask = (which) => navigator.mediaDevices.getUserMedia({ video: { ...WANTED, ...which } });
const back = () => ask({ facingMode: "environment" });
const exactly = (id) => ask({ deviceId: { exact: id } }).catch(back);

export async function openLens() {
  const known = recall("lens") ?? (await mainLens());
  if (known) return exactly(known);
  // Lenses have names only once one is open.
  const stream = await back();
  const [[track], main] = [stream.getVideoTracks(), await mainLens()];
  if (!main || main === track.getSettings().deviceId) return stream;
  track.stop();
  return exactly(main);
}

// Android's main lens has the lowest number. Asked for any at the back, a Samsung often gives the ultra-wide one.
async function mainLens() {
  const number = ({ label }) => Number(label.match(ANDROID_BACK)[1]);
  const lenses = (await navigator.mediaDevices.enumerateDevices()).filter(({ label }) => ANDROID_BACK.test(label));
  return lenses.sort((one, other) => number(one) - number(other))[0]?.deviceId;
}
