// From a picture file to its pixels, with as little memory as this browser allows.
import { orientation } from "../static/vendor/exifr/lite.esm.js";

const LARGEST_FRAME = 4_000_000; // pixels
const MOST_PIXELS = 220_000_000; // as backends/browser/pictures.py says
const STRIP = 256; // rows read at a time, so that no second copy of a whole photo is made
const HEIC = /^....ftyp(hei|hev|mif)/s;
const ONLY_ELSEWHERE = /^(II\*\0|MM\0\*|....ftypavi)/s; // TIFF and AVIF, which some browsers lack
// By EXIF's orientation: where a step to the right and a step down lead.
const TURNS = [[1, 0, 0, 1], [-1, 0, 0, 1], [-1, 0, 0, -1], [1, 0, 0, -1], [0, 1, 1, 0], [0, 1, -1, 0], [0, -1, -1, 0], [0, -1, 1, 0]];
// One canvas and one array serve every photo, since the browser frees a used one late. A request has only one photo.
let easel;
let pixels;

export const isSmall = ({ width, height }) => width * height <= LARGEST_FRAME;

// By halves, as a laptop's JPEG decoder does, so that both read the same pixels.
export const shrinkFor = ({ width, height }, enough) => 2 ** Math.floor(Math.log2(Math.max(1, Math.max(width, height) / enough)));

// Gives { width, height, drawInto(pixels), close() }, or else { fault }. A frame can be drawn at any size, and any other
// picture only at its `shrink`. `bytes` are those of the blob, and are used up.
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
  if (isSmall(bitmap)) return { ...whole(bitmap), isFrame: true, close: () => bitmap.close() };
  try {
    return width * height > MOST_PIXELS ? { fault: "large" } : await shrunk(bitmap, { width, height }, enough, TURNS[0]);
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

// A JPEG can be decoded straight to a half, a quarter or an eighth.
async function atReducedScale(bytes, { width, height, exif }, enough) {
  const turn = TURNS[exif ? (await orientation(bytes.slice(0, exif + 2 ** 16)).catch(() => 1)) - 1 : 0] ?? TURNS[0];
  const shrink = shrinkFor({ width, height }, enough);
  const [desiredWidth, desiredHeight] = [width, height].map((side) => Math.ceil(side / shrink));
  // Only some versions turn the picture themselves, so its EXIF is hidden.
  if (exif) bytes[exif] = 0;
  const decoder = new ImageDecoder({ type: "image/jpeg", data: bytes, transfer: [bytes.buffer], desiredWidth, desiredHeight });
  const { image } = await decoder.decode().finally(() => decoder.close());
  try {
    return await shrunk(image, turn[0] ? { width, height } : { width: height, height: width }, enough, turn);
  } finally {
    image.close();
  }
}

async function shrunk(image, size, enough, turn) {
  const shrink = shrinkFor(size, enough);
  const [width, height] = [size.width, size.height].map((side) => Math.ceil(side / shrink));
  const [across, down] = turn[0] ? [width, height] : [height, width];
  if (easel?.canvas.width !== width || easel.canvas.height !== height) easel = newContext(width, height);
  const context = smoothing(easel, (image.displayWidth ?? image.width) / across);
  context.resetTransform();
  context.fillRect(0, 0, width, height);
  context.setTransform(...turn, width / 2, height / 2);
  context.drawImage(image, -across / 2, -down / 2, across, down);
  const { bytes, red } = await pixelsOf(context);
  return { ...size, shrink, drawInto: ({ data }) => withoutAlpha(bytes, data, 0, red) };
}

// Chromium keeps what getImageData gives until it next collects, so there the pixels go into an array of our own.
async function pixelsOf(context) {
  const { width, height } = context.canvas;
  if (self.ImageDecoder) {
    const frame = new VideoFrame(context.canvas, { timestamp: 0 });
    try {
      if (/^(RGB|BGR)/.test(frame.format)) {
        if (pixels?.length !== 4 * width * height) pixels = new Uint8Array(4 * width * height);
        await frame.copyTo(pixels);
        return { bytes: pixels, red: frame.format.indexOf("R") };
      }
    } finally {
      frame.close();
    }
  }
  return { bytes: context.getImageData(0, 0, width, height).data, red: 0 };
}

// A small bitmap or ImageData, as a picture that can be drawn at any size without waiting.
export function whole(image) {
  let source = image;
  if (image instanceof ImageData) {
    source = newContext(image.width, image.height).canvas;
    source.getContext("2d").putImageData(image, 0, 0);
  }
  const drawInto = ({ data, shape: [height, width] }) => {
    const context = smoothing(newContext(width, Math.min(STRIP, height)), image.width / width);
    for (let top = 0; top < height; top += STRIP) {
      context.fillRect(0, 0, width, STRIP);
      context.drawImage(source, 0, -top, width, height);
      withoutAlpha(context.getImageData(0, 0, width, Math.min(STRIP, height - top)).data, data, 3 * top * width, 0);
    }
    context.canvas.width = 0;
  };
  return { width: image.width, height: image.height, drawInto };
}

const newContext = (width, height) => new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });

// At half size, the quickest smoothing is already the mean of each four pixels.
const smoothing = (context, shrink) => Object.assign(context, { imageSmoothingQuality: shrink > 2 ? "medium" : "low", fillStyle: "white" });

function withoutAlpha(from, to, start, red) {
  const blue = 2 - red;
  for (let at = 0, out = start; at < from.length; at += 4, out += 3) {
    to[out] = from[at + red];
    to[out + 1] = from[at + 1];
    to[out + 2] = from[at + blue];
  }
}
