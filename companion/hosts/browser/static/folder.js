// Keeps a folder of Python's file system, which is only memory, the same as what is stored.
import { free } from "./arrays.js";
import { fileMaker } from "./bundles.js";
import { Pack, packedOperations } from "./packs.js";

const BLOCK = 32 * 1024;
const IN_BLOCKS = ["facegram.sqlite", "facegram.sqlite-wal"]; // these change in place, so only what was written is saved
const NOT_KEPT = "facegram.sqlite-shm"; // SQLite makes it again
const ALBUM = /^photos\/.+/; // the folder of one game's photos
const MOST_PACKS = 4; // in an album that is left as it is
const SAVED = 1e12; // the time given to what is saved: a clock is too coarse to show a write just after a save

export class Folder {
  sizes = new Map(); // name → the bytes that are stored in blocks
  packs = new Map(); // a folder's path, with a slash at its end → the set of its packs that are stored

  constructor(FS, root, storage) {
    Object.assign(this, { FS, root, storage, operations: packedOperations(FS) });
    const { ftruncate, rename, write } = FS;
    // A photo gets its name once it is whole. An import writes thousands before one save, so they leave memory by the game.
    FS.rename = (from, to) => {
      rename.call(FS, from, to);
      const { parent } = FS.lookupPath(to).node;
      if (!to.endsWith(".jpg") || parent === this.filling) return;
      this.packed(this.filling);
      this.filling = parent;
    };
    FS.write = (stream, buffer, offset, length, position, canOwn) => {
      const { node } = stream;
      if (IN_BLOCKS.includes(node.name)) {
        const start = position ?? stream.position;
        node.written ??= new Set();
        for (let block = Math.floor(start / BLOCK); block * BLOCK < start + length; block++) node.written.add(block);
      }
      return resizing(node, () => write.call(FS, stream, buffer, offset, length, position, canOwn));
    };
    FS.ftruncate = (descriptor, length) => resizing(FS.getStreamChecked(descriptor).node, () => ftruncate.call(FS, descriptor, length));
  }

  // Back to what `storage.read()` gave. Python must have closed its files.
  load({ files, blocks }) {
    const { FS, root } = this;
    FS.mkdirTree(root);
    for (const [path, folder] of this.folders()) for (const { name } of this.filesIn(folder)) FS.unlink(`${root}/${path}${name}`);
    this.sizes.clear();
    this.packs.clear();
    const create = fileMaker(FS);
    for (const [key, { content, size = content.size ?? content.length, others = [] }] of files) {
      const [, path, first] = key.match(/(.*\/|)(.*)/);
      const nodes = [[first, size], ...others].map(([name, bytes]) => create(`${root}/${path}${name}`, bytes));
      if (content) this.packs.set(path, (this.packs.get(path) ?? new Set()).add(new Pack(nodes, content).replaceContents(this.operations)));
      else {
        Object.assign(nodes[0], { contents: new Uint8Array(size), mtime: SAVED });
        this.sizes.set(first, size);
      }
      nodes[0].parent.mtime = SAVED;
    }
    const top = this.folders().get("").contents;
    for (const [[name, number], bytes] of blocks) top[name].contents.set(bytes, number * BLOCK);
    free(...blocks.map(([, bytes]) => bytes));
  }

  async save(isDeleting) {
    const [folders, files, blocks] = [this.folders(), new Map(), []];
    const top = folders.get("").contents;
    const written = IN_BLOCKS.filter((name) => top[name]?.usedBytes !== this.sizes.get(name) || (top[name] && top[name].mtime !== SAVED));
    for (const name of written) {
      files.set(name, top[name] ? { size: top[name].usedBytes } : null);
      for (const [number, bytes] of changedBlocks(this.sizes.get(name) ?? 0, top[name])) blocks.push([[name, number], bytes]);
    }
    const changed = [...new Set([...this.packs.keys(), ...folders.keys()])]
      .filter((path) => folders.get(path)?.mtime !== SAVED)
      .map((path) => [path, this.packed(folders.get(path))]);
    for (const [path, packs] of changed) for (const [key, record] of this.changes(path, packs)) files.set(key, record);
    if (files.size) await this.storage.save({ files, blocks }, isDeleting);
    free(...blocks.map(([, bytes]) => bytes));
    for (const name of written) {
      if (top[name]) this.sizes.set(name, Object.assign(top[name], { mtime: SAVED, written: null }).usedBytes);
      else this.sizes.delete(name);
    }
    for (const [path, packs] of changed) {
      if (packs.size) this.packs.set(path, packs);
      else this.packs.delete(path);
      if (folders.has(path)) folders.get(path).mtime = SAVED;
    }
  }

  // Playing stores a pack for each photo. This joins those of one game, if there is room, and returns whether it did.
  async tidy() {
    const isUntidy = ([path, { mtime }]) => ALBUM.test(path) && mtime === SAVED && this.packs.get(path)?.size > MOST_PACKS;
    const [path, folder] = [...this.folders()].find(isUntidy) ?? [];
    if (!folder) return false;
    try {
      const pack = Pack.of(this.filesIn(folder), this.storage.takesBlobs);
      await this.storage.save({ files: this.changes(path, new Set([pack])) });
      this.packs.set(path, new Set([pack.replaceContents(this.operations)]));
      return true;
    } catch {
      return false;
    }
  }

  // Puts each of a folder's files in a pack, and gives all its packs. Only photos, which never change, share one.
  packed(folder) {
    const nodes = this.filesIn(folder).filter(({ name }) => !IN_BLOCKS.includes(name) && name !== NOT_KEPT);
    const loose = nodes.filter(({ pack }) => !pack?.isWholeIn(folder));
    const isPhoto = ({ name }) => name.endsWith(".jpg");
    for (const group of [loose.filter(isPhoto), ...loose.filter((node) => !isPhoto(node)).map((node) => [node])]) {
      if (group.length) Pack.of(group, this.storage.takesBlobs).replaceContents(this.operations);
    }
    return new Set(nodes.map(({ pack }) => pack));
  }

  // The records to delete and to put, for a folder to have those packs.
  changes(path, packs) {
    const stored = this.packs.get(path) ?? new Set();
    const gone = [...stored].filter((pack) => !packs.has(pack)).map(({ names }) => [path + names[0], null]);
    return new Map([...gone, ...[...packs].filter((pack) => !stored.has(pack)).map(({ names, record }) => [path + names[0], record])]);
  }

  filesIn(folder) {
    return Object.values(folder?.contents ?? {}).filter(({ mode }) => !this.FS.isDir(mode));
  }

  // Every request comes here, so it does not look through the photos.
  folders(folder = this.FS.lookupPath(this.root).node, path = "", found = new Map()) {
    found.set(path, folder);
    for (const node of ALBUM.test(path) ? [] : Object.values(folder.contents)) {
      if (this.FS.isDir(node.mode)) this.folders(node, `${path}${node.name}/`, found);
    }
    return found;
  }
}

// The database and its log move to a new array each time that they grow or shrink.
function resizing(node, task) {
  const { contents, name } = node;
  const result = task();
  if (IN_BLOCKS.includes(name) && contents !== node.contents) free(contents);
  return result;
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
