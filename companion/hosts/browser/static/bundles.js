// A bundle is a line of JSON that lists paths and sizes, and then those files. Unzipping in Python takes a second longer.
// Gives the paths.
export function unpack(FS, bytes) {
  const create = fileMaker(FS);
  let at = bytes.indexOf(10) + 1;
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, at))).map(([path, size]) => {
    create(path, size).contents = bytes.subarray(at, at + size);
    at += size;
    return path;
  });
}

// Gives a function that makes the node of a file, and any folders, with no contents yet. Opening each would be slow.
export function fileMaker(FS) {
  const folders = new Map();
  return (path, usedBytes) => {
    const [, within, name] = path.match(/(.*)\/(.*)/);
    if (!folders.has(within)) {
      FS.mkdirTree(within);
      folders.set(within, FS.lookupPath(within).node);
    }
    const folder = folders.get(within);
    return Object.assign(folder.node_ops.mknod(folder, name, 0o100666, 0), { usedBytes });
  };
}
