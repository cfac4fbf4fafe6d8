// The loops of backends/browser/imaging.py. OpenCV.js would add a sixth to the download for these three.
import { takingArrays } from "./arrays.js";

const RED_AND_BLUE = 0xff00ff;
const GREEN = 0xff00;

export const resize = takingArrays((from, to, averaging) => {
  const [[height, width], [newHeight, newWidth]] = [from.shape, to.shape];
  const sampling = averaging ? byArea : byLine;
  if (isPhoto(from) && width === 2 * newWidth && height === 2 * newHeight) halve(viewOf(from), to.data, newWidth, newHeight);
  else if (isPhoto(from) && !averaging) {
    const [across, down] = [width / newWidth, height / newHeight];
    interpolate(viewOf(from), width, height, [across, 0, across / 2 - 0.5, 0, down, down / 2 - 0.5], to.data, newWidth, newHeight);
  } else mix(from, to, sampling(width, newWidth), sampling(height, newHeight));
});

export const filter = takingArrays((from, to, kernel) => {
  mix(from, to, byKernel(from.shape[1], kernel.data), byKernel(from.shape[0], kernel.data));
});

export const warp = takingArrays((from, warps, to) => {
  const [[height, width], [count, side]] = [from.shape, to.shape];
  const size = to.data.length / count;
  for (let square = 0; square < count; square++) {
    const [map, target] = [Array.from(warps.data.subarray(6 * square, 6 * square + 6)), to.data.subarray(square * size)];
    if (isPhoto(from)) interpolate(viewOf(from), width, height, map, target, side, side);
    else interpolateAny(from, map, target, side);
  }
});

function interpolateAny({ data: source, shape: [height, width, channels = 1] }, [xx, xy, x0, yx, yy, y0], target, side) {
  const rounding = roundingOf(target);
  for (let row = 0, out = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const x = within(xx * column + xy * row + x0, width);
      const y = within(yx * column + yy * row + y0, height);
      const across = x - (x | 0);
      const down = y - (y | 0);
      const right = across > 0 ? channels : 0;
      const below = down > 0 ? width * channels : 0;
      const first = ((y | 0) * width + (x | 0)) * channels;
      for (let at = first; at < first + channels; at++) {
        const upper = source[at] + (source[at + right] - source[at]) * across;
        const lower = source[at + below] + (source[at + below + right] - source[at + below]) * across;
        target[out++] = upper + (lower - upper) * down + rounding;
      }
    }
  }
}

// Storing into bytes cuts off the fraction.
const roundingOf = (data) => (data.BYTES_PER_ELEMENT === 1 ? 0.5 : 0);

// Most of the work is on bytes of red, green and blue. These read a pixel as one word, and add its red and blue at once.
// Of two pixels side by side, the second is read from a byte early, so that no word runs past the end.
const isPhoto = ({ data, shape: [height, width, channels] }) => data instanceof Uint8Array && channels === 3 && height > 1 && width > 1;
const viewOf = ({ data }) => new DataView(data.buffer, data.byteOffset, data.length);

function halve(source, target, width, height) {
  const line = 6 * width;
  for (let row = 0, out = 0; row < height; row++) {
    for (let at = 2 * row * line, end = at + line; at < end; at += 6, out += 3) {
      const a = source.getInt32(at, true);
      const b = source.getInt32(at + 2, true) >> 8;
      const c = source.getInt32(at + line, true);
      const d = source.getInt32(at + line + 2, true) >> 8;
      const outer = (a & RED_AND_BLUE) + (b & RED_AND_BLUE) + (c & RED_AND_BLUE) + (d & RED_AND_BLUE) + 0x20002;
      target[out] = outer >> 2;
      target[out + 1] = ((a & GREEN) + (b & GREEN) + (c & GREEN) + (d & GREEN) + 0x200) >> 10;
      target[out + 2] = outer >> 18;
    }
  }
}

// Places and weights are in 256ths.
function interpolate(source, width, height, [xx, xy, x0, yx, yy, y0], target, columns, rows) {
  const line = 3 * width;
  const lastX = 256 * (width - 1);
  const lastY = 256 * (height - 1);
  for (let row = 0, out = 0; row < rows; row++) {
    let exactX = 256 * (xy * row + x0) + 0.5;
    let exactY = 256 * (yy * row + y0) + 0.5;
    for (let column = 0; column < columns; column++, out += 3, exactX += 256 * xx, exactY += 256 * yx) {
      const x = exactX > 0 ? (exactX < lastX ? exactX | 0 : lastX) : 0;
      const y = exactY > 0 ? (exactY < lastY ? exactY | 0 : lastY) : 0;
      const left = x < lastX ? x >> 8 : width - 2;
      const top = y < lastY ? y >> 8 : height - 2;
      const across = x - (left << 8);
      const down = y - (top << 8);
      const at = top * line + 3 * left;
      const a = source.getInt32(at, true);
      const b = source.getInt32(at + 2, true) >> 8;
      const c = source.getInt32(at + line, true);
      const d = source.getInt32(at + line + 2, true) >> 8;
      const ofD = (Math.imul(across, down) + 128) >> 8;
      const ofB = across - ofD;
      const ofC = down - ofD;
      const ofA = 256 - across - ofC;
      const outer =
        (Math.imul(a & RED_AND_BLUE, ofA) + Math.imul(b & RED_AND_BLUE, ofB) + Math.imul(c & RED_AND_BLUE, ofC) + Math.imul(d & RED_AND_BLUE, ofD) + 0x800080) | 0;
      target[out] = outer >> 8;
      target[out + 1] = (Math.imul(a & GREEN, ofA) + Math.imul(b & GREEN, ofB) + Math.imul(c & GREEN, ofC) + Math.imul(d & GREEN, ofD) + 0x8000) >> 16;
      target[out + 2] = outer >> 24;
    }
  }
}

// Each new pixel is a weighted sum of old ones: first down the columns, then along the row.
function mix(from, to, across, down) {
  const [height, width, channels = 1] = to.shape;
  const [source, target, rounding, line] = [from.data, to.data, roundingOf(to.data), from.shape[1] * channels];
  const [places, weights, taps] = [across.places, across.weights, across.taps];
  const sums = new Float32Array(line);
  let out = 0;
  for (let row = 0; row < height; row++) {
    sums.fill(0);
    for (let tap = row * down.taps; tap < (row + 1) * down.taps; tap++) {
      const start = down.places[tap] * line;
      const weight = down.weights[tap];
      if (weight) for (let at = 0; at < line; at++) sums[at] += source[start + at] * weight;
    }
    for (let first = 0; first < width * taps; first += taps) {
      for (let channel = 0; channel < channels; channel++) {
        let sum = rounding;
        for (let tap = first; tap < first + taps; tap++) sum += sums[places[tap] * channels + channel] * weights[tap];
        target[out++] = sum;
      }
    }
  }
}

// For each of `count` new pixels along one axis, `taps` old pixels and their weights.
function tapsOf(count, taps, placeOf, weightOf) {
  const [places, weights] = [new Int32Array(count * taps), new Float64Array(count * taps)];
  for (let pixel = 0, at = 0; pixel < count; pixel++) {
    for (let tap = 0; tap < taps; tap++, at++) {
      places[at] = placeOf(pixel, tap);
      weights[at] = weightOf(pixel, tap);
    }
  }
  return { places, weights, taps };
}

const within = (place, length) => Math.min(Math.max(place, 0), length - 1);

function byArea(length, count) {
  const step = length / count;
  const taps = Math.ceil(step) + (length % count ? 1 : 0);
  const place = (pixel, tap) => Math.floor(pixel * step) + tap;
  const covered = (pixel, old) => Math.max(0, Math.min(old + 1, (pixel + 1) * step) - Math.max(old, pixel * step));
  return tapsOf(
    count,
    taps,
    (pixel, tap) => within(place(pixel, tap), length),
    (pixel, tap) => covered(pixel, place(pixel, tap)) / step,
  );
}

function byLine(length, count) {
  const middle = (pixel) => ((pixel + 0.5) * length) / count - 0.5;
  return tapsOf(
    count,
    2,
    (pixel, tap) => within(Math.floor(middle(pixel)) + tap, length),
    (pixel, tap) => 1 - Math.abs(Math.floor(middle(pixel)) + tap - middle(pixel)),
  );
}

// The picture is mirrored about its edge pixels.
function byKernel(length, kernel) {
  const period = Math.max(1, 2 * (length - 1));
  const mirrored = (place) => Math.min(Math.abs(place) % period, period - (Math.abs(place) % period));
  return tapsOf(
    length,
    kernel.length,
    (pixel, tap) => mirrored(pixel + tap - (kernel.length >> 1)),
    (_, tap) => kernel[tap],
  );
}
