// HEIC, where the browser has no decoder. libheif is fetched with the first such photo, and kept for use offline.
const WIDE_COLOURS = /D.?i.?s.?p.?l.?a.?y.? .?P.?3|nclx\0\f/s; // a profile's name, or the number of its primaries
const HEAD = 2 ** 16; // bytes, in which the colours are described

// Each photo has a decoder of its own, since WebAssembly gives no memory back.
export async function loadDecoder() {
  const fetched = async (name) => {
    const reply = await fetch(new URL(`../runtime/${name}`, import.meta.url));
    return reply.arrayBuffer();
  };
  // A failed import is never tried again, so both are known to be here first.
  const [wasmBinary] = await Promise.all([fetched("libheif.wasm"), fetched("libheif.mjs")]);
  const { default: load } = await import("../runtime/libheif.mjs");
  return async (bytes) => {
    const images = new (load({ wasmBinary }).HeifDecoder)().decode(bytes);
    const image = images.find((each) => each.is_primary()) ?? images[0];
    const colorSpace = WIDE_COLOURS.test(new TextDecoder("latin1").decode(bytes.subarray(0, HEAD))) ? "display-p3" : "srgb";
    const blank = new ImageData(image.get_width(), image.get_height(), { colorSpace });
    const pixels = await new Promise((resolve) => image.display(blank, resolve));
    return createImageBitmap(pixels);
  };
}
