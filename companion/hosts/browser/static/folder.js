// Keeps a folder of Python's file system, which is only memory, the same as what is stored.
const EIO = 29;
const BLOCK = 32 * 1024;
const IN_BLOCKS = /^facegram\.sqlite(-wal)?$/; // these change in place, so only the blocks that were written are saved
const NOT_KEPT = /-shm$/; // SQLite makes it again
const SAVED = 1e12; // the time given to a saved file: a clock is too coarse to show a write just after a save

export class Folder {
  sizes = new Map(); // path → the bytes that are stored

  constructor(FS, root, storage) {
    Object.assign(this, { FS, root, storage });
    const { rename, write } = FS;
    // A photo gets its name once it is whole. An import writes thousands before one save, so each leaves memory at once.
    FS.rename = (from, to) => {
      rename.call(FS, from, to);
      const { node } = FS.lookupPath(to);
      if (to.endsWith(".jpg")) this.readWhenNeeded(node, this.contentOf(node));
    };
    FS.write = (stream, buffer, offset, length, position, canOwn) => {
      const { node } = stream;
      if (IN_BLOCKS.test(node.name)) {
        const start = position ?? stream.position;
        node.written ??= new Set();
        for (let block = Math.floor(start / BLOCK); block * BLOCK < start + length; block++) node.written.add(block);
      }
      return write.call(FS, stream, buffer, offset, length, position, canOwn);
    };
    // Years of photos would not fit in memory, so a blob is read only when Python reads its file.
    const bytesOf = (blob) => this.bytesOf(blob);
    this.whenNeeded = {
      configurable: true,
      get() {
        return bytesOf(this.blob);
      },
      set(value) {
        this.blob = null;
        Object.defineProperty(this, "contents", { configurable: true, writable: true, value });
      },
    };
  }

  // Back to the last save. Python must have closed its files.
  async load() {
    const { files, blocks } = await this.storage.read();
    const contents = new Map(files.map(([path, { size, content }]) => [path, content ?? new Uint8Array(size)]));
    for (const [[path, number], bytes] of blocks) contents.get(path).set(bytes, number * BLOCK);
    this.FS.mkdirTree(this.root);
    for (const path of this.nodes().keys()) this.FS.unlink(`${this.root}/${path}`);
    this.sizes.clear();
    const folders = new Map();
    for (const [path, content] of contents) {
      const [, folder, name] = `${this.root}/${path}`.match(/(.*)\/(.*)/);
      if (!folders.has(folder)) {
        this.FS.mkdirTree(folder);
        folders.set(folder, this.FS.lookupPath(folder).node);
      }
      const node = folders.get(folder).node_ops.mknod(folders.get(folder), name, 0o100666, 0);
      if (!(content instanceof Blob)) Object.assign(node, { contents: content, usedBytes: content.length });
      this.markSaved(path, node, content);
    }
  }

  async save(isDeleting) {
    const nodes = this.nodes();
    const changed = [...this.sizes.keys()].filter((path) => !nodes.has(path));
    for (const [path, node] of nodes) if ((node.mtime !== SAVED || !this.sizes.has(path)) && !NOT_KEPT.test(path)) changed.push(path);
    if (!changed.length) return;
    const [files, blocks] = [[], []];
    for (const path of changed) {
      const node = nodes.get(path) ?? null;
      if (IN_BLOCKS.test(path)) {
        files.push([path, node && { size: node.usedBytes }]);
        for (const [number, bytes] of changedBlocks(this.sizes.get(path) ?? 0, node)) blocks.push([[path, number], bytes]);
      } else files.push([path, node && { content: this.contentOf(node) }]);
    }
    await this.storage.save({ files, blocks }, isDeleting);
    for (const [path, file] of files) {
      if (file) this.markSaved(path, nodes.get(path), file.content);
      else this.sizes.delete(path);
    }
  }

  contentOf(node) {
    // A photo is replaced, and never changed in place.
    if (node.blob && node.name.endsWith(".jpg")) return node.blob;
    const bytes = node.usedBytes ? node.contents.subarray(0, node.usedBytes) : new Uint8Array();
    return this.storage.takesBlobs ? new Blob([bytes]) : bytes.slice();
  }

  markSaved(path, node, content) {
    node.mtime = SAVED;
    node.written?.clear();
    this.readWhenNeeded(node, content);
    this.sizes.set(path, node.usedBytes);
  }

  readWhenNeeded(node, content) {
    if (!(content instanceof Blob)) return;
    Object.assign(node, { usedBytes: content.size, blob: content });
    Object.defineProperty(node, "contents", this.whenNeeded);
  }

  bytesOf(blob) {
    try {
      if (this.lastRead?.blob !== blob) this.lastRead = { blob, bytes: new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob)) };
      return this.lastRead.bytes;
    } catch {
      throw new this.FS.ErrnoError(EIO);
    }
  }

  nodes(folder = this.FS.lookupPath(this.root).node, prefix = "", found = new Map()) {
    for (const [name, node] of Object.entries(folder.contents)) {
      if (this.FS.isDir(node.mode)) this.nodes(node, `${prefix}${name}/`, found);
      else found.set(prefix + name, node);
    }
    return found;
  }
}

// Those that were written, and all between the old end and the new. Null is for one that is gone.
function* changedBlocks(before, node) {
  const after = node?.usedBytes ?? 0;
  for (let number = 0, start = 0; start < Math.max(before, after); number++, start += BLOCK) {
    const isPastAnEnd = before !== after && start + BLOCK > Math.min(before, after);
    if (start >= after) yield [number, null];
    else if (isPastAnEnd || node.written?.has(number)) yield [number, node.contents.slice(start, Math.min(start + BLOCK, after))];
  }
}
