// The browser decodes what people send: it is quickest, knows the phone's own formats, and applies rotation and colour
// profiles. But it is asynchronous, so it must work before Python asks. Two small codecs do the pictures that we stored.
import loadJpeg from "../runtime/libjpegturbowasm.mjs";
import loadPng, { decode as decodePng } from "../runtime/squoosh_png.js";
import { takingArrays } from "./arrays.js";
import { decoded, isSmall, jpegHeader, shrinkFor, whole } from "./decoding.js";

const ENOUGH = 1600; // pixels, as vision/photo.py first asks
const SMALLEST_PICTURE = 64; // bytes
const LARGEST_PICTURE = 350 * 2 ** 20;
const ahead = [];
let jpeg;
let wanted;

export async function startPictures() {
  const locateFile = (name) => new URL(`../runtime/${name}`, import.meta.url).href;
  [jpeg] = await Promise.all([loadJpeg({ locateFile }), loadPng()]);
}

// Gives its bytes, if it may be a picture.
export async function decodeAhead(blob) {
  if (blob.size < SMALLEST_PICTURE || blob.size > LARGEST_PICTURE) return;
  // JSON, forms and ZIP files are the only other things sent.
  if (/json|form/.test(blob.type) || /^(\{|PK)/.test(await blob.slice(0, 2).text())) return;
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const copy = bytes.slice();
  ahead.push({ key: keyOf(copy), ...(await decoded(blob, bytes, ENOUGH)) });
  return copy;
}

// For the picture that made Python give up its request, which can then be made again.
export async function decodeWanted() {
  const { bytes, enough } = wanted;
  ahead.push({ key: keyOf(bytes), ...(await decoded(new Blob([bytes]), bytes, enough)) });
  wanted = null;
}

export function forgetPictures() {
  for (const each of ahead.splice(0)) each.close?.();
}

// Gives { width, height, shrink, drawInto(pixels) }, or else { fault }.
export const open = takingArrays(({ data }, enough) => {
  const key = keyOf(data);
  const serves = (each) => each.key === key && (each.fault || each.isWhole || each.shrink === shrinkFor(each, enough));
  const picture = ahead.findLast(serves) ?? stored(data);
  if (!picture) wanted = { bytes: data.slice(), enough };
  if (!picture || picture.fault) return { fault: picture?.fault ?? "later" };
  const { width, height } = picture;
  return { fault: "", width, height, shrink: shrinkFor(picture, enough), drawInto: takingArrays(picture.drawInto) };
});

function stored(bytes) {
  const header = jpegHeader(bytes);
  // A PNG gives its width and height at a fixed place.
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const size = header ?? (bytes[0] === 0x89 && bytes.length > 24 && { width: view.getUint32(16), height: view.getUint32(20) });
  if (!size || !isSmall(size) || header?.exif) return null;
  try {
    return whole(header ? decodeJpeg(bytes) : decodePng(bytes));
  } catch {
    return { fault: "damaged" };
  }
}

// Tells pictures apart, so that their bytes need not be kept. Two 32-bit hashes and the length.
function keyOf(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let one = 1;
  let other = 2;
  for (let at = 0, last = bytes.length - 4; at <= last; at += 4) {
    const word = view.getInt32(at, true);
    one = Math.imul(one ^ word, 0x9e3779b1) ^ (one >>> 15);
    other = Math.imul((other + word) | 0, 0x85ebca6b) ^ (other >>> 13);
  }
  return `${bytes.length} ${one} ${other}`;
}

export const asJpeg = takingArrays(({ data, shape: [height, width] }, quality) => {
  const encoder = new jpeg.JPEGEncoder();
  try {
    encoder.getDecodedBuffer({ width, height, bitsPerSample: 8, componentCount: 3, isSigned: false }).set(data);
    encoder.setQuality(quality);
    encoder.setProgressive(0);
    encoder.encode();
    return encoder.getEncodedBuffer().slice();
  } finally {
    encoder.delete();
  }
});

function decodeJpeg(bytes) {
  const decoder = new jpeg.JPEGDecoder();
  try {
    decoder.getEncodedBuffer(bytes.length).set(bytes);
    decoder.decode();
    const { width, height, componentCount } = decoder.getFrameInfo();
    const [from, image] = [decoder.getDecodedBuffer(), new ImageData(width, height)];
    const [to, next] = [image.data.fill(255), componentCount === 1 ? 0 : 1];
    for (let at = 0, out = 0; at < from.length; at += componentCount, out += 4) {
      to[out] = from[at];
      to[out + 1] = from[at + next];
      to[out + 2] = from[at + 2 * next];
    }
    return image;
  } finally {
    decoder.delete();
  }
}
