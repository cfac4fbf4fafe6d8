// Keeps a folder of Python's file system, which is only memory, the same as what is stored.
import { areSame } from "./arrays.js";

const EIO = 29;
const BLOCK = 32 * 1024;
const IN_BLOCKS = /^facegram\.sqlite(-wal)?$/; // these change in place, so only what differs is saved
const NOT_KEPT = /-shm$/; // SQLite makes it again
const SAVED = 1e12; // the time given to a saved file: a clock is too coarse to show a write just after a save

export class Folder {
  constructor(FS, root, storage) {
    Object.assign(this, { FS, root, storage });
    this.saved = new Map(); // path → bytes, or a Blob that is read when needed
    // A photo gets its name once it is whole. An import writes thousands before one save, so each leaves memory at once.
    const { rename } = FS;
    FS.rename = (from, to) => {
      rename.call(FS, from, to);
      const { node } = FS.lookupPath(to);
      if (to.endsWith(".jpg")) this.readWhenNeeded(node, this.contentOf(to, node));
    };
  }

  async load() {
    const { files, blocks } = await this.storage.takeOver();
    for (const [path, { size, content }] of files) this.saved.set(path, content ?? new Uint8Array(size));
    for (const [[path, number], bytes] of blocks) this.saved.get(path).set(bytes, number * BLOCK);
    this.restore();
  }

  // Back to the last save. Python must have closed its files.
  restore() {
    this.FS.mkdirTree(this.root);
    for (const path of this.nodes().keys()) this.FS.unlink(`${this.root}/${path}`);
    for (const [path, content] of this.saved) {
      const whole = `${this.root}/${path}`;
      this.FS.mkdirTree(whole.slice(0, whole.lastIndexOf("/")));
      this.FS.writeFile(whole, content instanceof Blob ? "" : content);
      this.markSaved(this.FS.lookupPath(whole).node, content);
    }
  }

  async save(isDeleting) {
    const nodes = this.nodes();
    const gone = [...this.saved.keys()].filter((path) => !nodes.has(path));
    const written = [...nodes].filter(([path, node]) => !NOT_KEPT.test(path) && (node.mtime !== SAVED || !this.saved.has(path)));
    const contents = new Map([...gone.map((path) => [path, null]), ...written.map(([path, node]) => [path, this.contentOf(path, node)])]);
    await this.store(contents, isDeleting);
    for (const [path, node] of written) this.markSaved(node, contents.get(path));
  }

  async store(contents, isDeleting) {
    if (!contents.size) return;
    const [files, blocks] = [[], []];
    for (const [path, content] of contents) {
      if (IN_BLOCKS.test(path)) {
        files.push([path, content && { size: content.length }]);
        for (const [number, bytes] of changedBlocks(this.saved.get(path), content)) blocks.push([[path, number], bytes]);
      } else files.push([path, content && { content }]);
    }
    await this.storage.save({ files, blocks }, isDeleting);
    for (const [path, content] of contents) {
      if (IN_BLOCKS.test(path)) this.saved.get(path)?.buffer.transfer?.(0); // frees megabytes at every turn
      if (content) this.saved.set(path, content);
      else this.saved.delete(path);
    }
  }

  contentOf(path, node) {
    if (node.blob) return node.blob;
    const bytes = new Uint8Array(node.usedBytes);
    if (bytes.length) bytes.set(node.contents.subarray(0, bytes.length));
    return this.storage.takesBlobs && !IN_BLOCKS.test(path) ? new Blob([bytes]) : bytes;
  }

  markSaved(node, content) {
    node.mtime = SAVED;
    this.readWhenNeeded(node, content);
  }

  // Years of photos would not fit in memory, so a blob is read only when Python reads its file.
  readWhenNeeded(node, content) {
    if (!(content instanceof Blob)) return;
    node.usedBytes = content.size;
    if (node.name.endsWith(".jpg")) node.blob = content; // a photo is replaced, and never changed in place
    Object.defineProperty(node, "contents", {
      configurable: true,
      get: () => {
        if (this.lastRead?.content !== content) this.lastRead = { content, bytes: this.read(content) };
        return this.lastRead.bytes;
      },
      set: (value) => Object.defineProperty(node, "contents", { configurable: true, writable: true, value }),
    });
  }

  read(blob) {
    try {
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));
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

function* changedBlocks(before, after) {
  for (let start = 0; start < Math.max(before?.length ?? 0, after?.length ?? 0); start += BLOCK) {
    const [old, fresh] = [before, after].map((bytes) => bytes?.subarray(start, start + BLOCK));
    if (!fresh?.length) yield [start / BLOCK, null];
    else if (!old || !areSame(old, fresh)) yield [start / BLOCK, fresh.slice()];
  }
}
