// A bundle is a line of JSON that lists paths and sizes, and then those files. Unzipping in Python takes a second longer.
// Gives the paths.
export function unpack(FS, bytes) {
  let at = bytes.indexOf(10) + 1;
  return JSON.parse(new TextDecoder().decode(bytes.subarray(0, at))).map(([path, size]) => {
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes.subarray(at, at + size), { canOwn: true });
    at += size;
    return path;
  });
}
