// Lets a function take Python's bytes and contiguous numpy arrays, each as { data, shape }, with no copy.
export function takingArrays(task) {
  return (...given) => {
    const lent = given.map((each) => each?.getBuffer?.());
    try {
      return task(...given.map((each, index) => lent[index] ?? each));
    } finally {
      for (const each of lent) each?.release();
    }
  };
}

// A browser collects late, and not at all while Python is busy. Bytes that are handed to nobody go at once.
export function free(...arrays) {
  const transfer = arrays.filter((array) => array?.length).map(({ buffer }) => buffer);
  if (!transfer.length) return;
  // Only Chromium has this, and it would keep those of a clone until it collects.
  if (!navigator.userAgentData) return structuredClone(null, { transfer });
  const { port1, port2 } = new MessageChannel();
  port2.close();
  port1.postMessage(null, transfer);
  port1.close();
}

const READ_AHEAD = 2 ** 20; // bytes. Each read is a call to the browser, and leaves kilobytes for it to collect
let lastRead;

// Fills `target` from that place in a blob, or in bytes.
export function copyFrom(source, start, target) {
  const end = start + target.length;
  if (!(source instanceof Blob)) return target.set(source.subarray(start, end));
  if (lastRead?.source !== source || start < lastRead.start || end > lastRead.start + lastRead.bytes.length) {
    const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(source.slice(start, Math.max(end, start + READ_AHEAD))));
    free(lastRead?.bytes);
    lastRead = { source, start, bytes };
  }
  copyFrom(lastRead.bytes, start - lastRead.start, target);
}
