// From a picture file to its pixels, with as little memory as this browser allows.
import { orientation } from "../static/vendor/exifr/lite.esm.js";
import { free } from "./arrays.js";

const LARGEST_WHOLE = 4_000_000; // pixels
const MOST_PIXELS = 220_000_000; // as backends/browser/pictures.py says
const HEIC = /^....ftyp(hei|hev|mif)/s;
const ONLY_ELSEWHERE = /^(II\*\0|MM\0\*|....ftypavi)/s; // TIFF and AVIF, which some browsers lack
// By EXIF's orientation: where a step to the right and a step down lead.
const TURNS = [[1, 0, 0, 1], [-1, 0, 0, 1], [-1, 0, 0, -1], [1, 0, 0, -1], [0, 1, 1, 0], [0, 1, -1, 0], [0, -1, -1, 0], [0, -1, 1, 0]];
let pixels; // of the latest large JPEG. A request has only one photo

export const isSmall = ({ width, height }) => width * height <= LARGEST_WHOLE;

// By halves, as a laptop's JPEG decoder does, so that both read the same pixels.
export const shrinkFor = ({ width, height }, enough) => 2 ** Math.floor(Math.log2(Math.max(1, Math.max(width, height) / enough)));

// Gives { width, height, drawInto(pixels), close() }, or else { fault }. One that `isWhole` can be drawn at any size,
// and any other only at its `shrink`. `bytes` are those of the blob, and are used up.
export async function decoded(blob, bytes, enough) {
  const start = String.fromCharCode(...bytes.subarray(0, 12));
  const header = jpegHeader(bytes);
  if (header && header.width * header.height > MOST_PIXELS) return { fault: "large" };
  if (header && !isSmall(header) && self.ImageDecoder) {
    const picture = await atReducedScale(bytes, header, enough).catch(() => null);
    if (picture) return picture;
  }
  let bitmap = await createImageBitmap(blob).catch(() => null);
  if (!bitmap && HEIC.test(start)) {
    const decode = await import("./heic.js").then(({ loadDecoder }) => loadDecoder()).catch(() => null);
    if (!decode) return { fault: "offline" };
    bitmap = await decode(bytes).catch(() => null);
  }
  if (!bitmap) return { fault: ONLY_ELSEWHERE.test(start) ? "format" : "damaged" };
  const { width, height } = bitmap;
  if (isSmall(bitmap)) return { ...whole(bitmap), isWhole: true, close: () => bitmap.close() };
  try {
    return width * height > MOST_PIXELS ? { fault: "large" } : shrunk(bitmap, enough);
  } finally {
    bitmap.close();
  }
}

// Gives { width, height, exif }: the size as stored, and where any EXIF lies. Null if it is no JPEG.
export function jpegHeader(bytes) {
  const word = (at) => bytes[at] * 256 + bytes[at + 1];
  let exif = null;
  for (let at = 2; word(0) === 0xffd8 && bytes[at] === 0xff; at += 2 + word(at + 2)) {
    if (word(at) === 0xffe1 && word(at + 4) === 0x4578) exif ??= at + 4;
    if ([0xffc0, 0xffc1, 0xffc2].includes(word(at))) return { height: word(at + 5), width: word(at + 7), exif };
  }
  return null;
}

// A JPEG can be decoded straight to a half, a quarter or an eighth. Null if this browser will not.
// It goes by no canvas: Chromium caches a copy of every frame that is drawn on one.
async function atReducedScale(bytes, { width, height, exif }, enough) {
  const turn = TURNS[exif ? (await orientation(bytes.slice(0, exif + 2 ** 16)).catch(() => 1)) - 1 : 0] ?? TURNS[0];
  const shrink = shrinkFor({ width, height }, enough);
  const [desiredWidth, desiredHeight] = [width, height].map((side) => Math.ceil(side / shrink));
  // Only some versions turn the picture themselves, so its EXIF is hidden.
  if (exif) bytes[exif] = 0;
  const decoder = new ImageDecoder({ type: "image/jpeg", data: bytes, transfer: [bytes.buffer], desiredWidth, desiredHeight });
  const { image } = await decoder.decode().finally(() => decoder.close());
  const found = await copied(image, desiredWidth, desiredHeight);
  const size = turn[0] ? { width, height } : { width: height, height: width };
  return found && { ...size, shrink, drawInto: ({ data }) => withoutAlpha(found, data, turn) };
}

// It is read at once, so that the whole of it need not be kept.
function shrunk(bitmap, enough) {
  const shrink = shrinkFor(bitmap, enough);
  const shape = [bitmap.height, bitmap.width].map((side) => Math.ceil(side / shrink));
  const small = { data: new Uint8Array(3 * shape[0] * shape[1]), shape };
  whole(bitmap).drawInto(small);
  return { width: bitmap.width, height: bitmap.height, shrink, drawInto: ({ data }) => data.set(small.data), close: () => free(small.data) };
}

// Uses up a frame, and gives its pixels in an array of our own. Null unless it has that size and can give them as sRGB.
async function copied(frame, width, height) {
  try {
    const { primaries, transfer } = frame.colorSpace;
    const isPlain = /^(RGB|BGR)/.test(frame.format) && primaries === "bt709" && transfer === "iec61966-2-1";
    const options = isPlain ? {} : { format: "RGBX", colorSpace: "srgb" };
    if (frame.displayWidth !== width || frame.allocationSize(options) !== 4 * width * height) return null;
    if (pixels?.length !== 4 * width * height) pixels = new Uint8Array(4 * width * height);
    await frame.copyTo(pixels, options);
    return { data: pixels, width, height, isBlueFirst: (options.format ?? frame.format).startsWith("B") };
  } finally {
    frame.close();
  }
}

// A bitmap or ImageData, as a picture that can be drawn at any size without waiting.
export function whole(image) {
  let source = image;
  if (image instanceof ImageData) {
    source = newContext(image.width, image.height).canvas;
    source.getContext("2d").putImageData(image, 0, 0);
  }
  const drawInto = ({ data, shape: [height, width] }) => {
    const context = smoothing(newContext(width, height), image.width / width);
    context.fillRect(0, 0, width, height);
    context.drawImage(source, 0, 0, width, height);
    const drawn = context.getImageData(0, 0, width, height);
    context.canvas.width = 0;
    withoutAlpha(drawn, data);
    free(drawn.data);
  };
  return { width: image.width, height: image.height, drawInto };
}

const newContext = (width, height) => new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });

// At half size, the quickest smoothing is already the mean of each four pixels.
const smoothing = (context, shrink) => Object.assign(context, { imageSmoothingQuality: shrink > 2 ? "medium" : "low", fillStyle: "white" });

function withoutAlpha({ data, width, height, isBlueFirst }, to, [rightX, rightY, downX, downY] = TURNS[0]) {
  const [from, view] = [new Int32Array(data.buffer), new DataView(to.buffer, to.byteOffset, to.length)];
  const [columns, rows] = rightX ? [width, height] : [height, width];
  const [across, down] = [rightX + downX * width, rightY + downY * width];
  const first = Math.max(across * (1 - columns), 0) + Math.max(down * (1 - rows), 0);
  for (let row = 0; row < rows; row++) copyRow(from, first + row * down, across, view, 3 * row * columns, columns, isBlueFirst);
}

// Four bytes are written sooner than three, and the next pixel covers the fourth.
function copyRow(from, start, step, to, first, count, isBlueFirst) {
  const last = first + 3 * (count - 1);
  let at = start | 0;
  if (isBlueFirst) for (let out = first; out < last; at += step, out += 3) to.setInt32(out, from[at] << 8);
  else for (let out = first; out < last; at += step, out += 3) to.setInt32(out, from[at], true);
  for (let channel = 0; channel < 3; channel++) to.setUint8(last + channel, from[at] >> (8 * (isBlueFirst ? 2 - channel : channel)));
}
