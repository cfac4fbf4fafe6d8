// Years of photos would not fit in memory, so a file's bytes stay with the browser until Python reads them.
// A browser spends kilobytes on each blob that it lends, so the photos of one game share one.
import { copyFrom, free } from "./arrays.js";

const EIO = 29;
const WRITING = 3; // of the flags with which a file is opened

// The bytes of some files of one folder, end to end. A file's node has `pack` and `packedAt` until it is written to.
export class Pack {
  // `content` is a blob, or bytes where the browser stores no blobs.
  constructor(nodes, content) {
    Object.assign(this, { nodes, content, names: nodes.map(({ name }) => name) });
  }

  static of(nodes, asBlob) {
    const bytes = new Uint8Array(nodes.reduce((sum, node) => sum + node.usedBytes, 0));
    let at = 0;
    for (const node of nodes) {
      copy(node, 0, bytes.subarray(at, at + node.usedBytes));
      at += node.usedBytes;
    }
    const pack = new Pack(nodes, asBlob ? new Blob([bytes]) : bytes);
    if (asBlob) free(bytes);
    return pack;
  }

  // As it is stored, under the path of its first file.
  get record() {
    const [first, ...others] = this.nodes;
    return { size: first.usedBytes, content: this.content, others: others.map((node) => [node.name, node.usedBytes]) };
  }

  // From now on its files are read from it.
  replaceContents(operations) {
    free(...this.nodes.map(({ contents }) => contents));
    let packedAt = 0;
    for (const node of this.nodes) {
      Object.assign(node, { pack: this, packedAt, contents: operations.empty, stream_ops: operations });
      packedAt += node.usedBytes;
    }
    return this;
  }

  isWholeIn(folder) {
    return this.nodes.every((node, index) => node.pack === this && folder.contents[this.names[index]] === node);
  }
}

// Fills `target` from that place in a file.
const copy = ({ pack, packedAt, contents }, position, target) => copyFrom(pack?.content ?? contents, (pack ? packedAt : 0) + position, target);

// What Python's file system does with a packed file. One that is opened for writing becomes a plain file again.
export function packedOperations(FS) {
  const plain = FS.filesystems.MEMFS.stream_ops;
  const read = ({ node }, buffer, offset, length, position) => {
    const count = Math.max(Math.min(length, node.usedBytes - position), 0);
    try {
      if (count) copy(node, position, buffer.subarray(offset, offset + count));
    } catch {
      throw new FS.ErrnoError(EIO);
    }
    return count;
  };
  return {
    empty: new Uint8Array(),
    llseek: plain.llseek,
    read,
    open(stream) {
      const { node, flags } = stream;
      if (!(flags & WRITING)) return;
      const contents = new Uint8Array(node.usedBytes);
      read(stream, contents, 0, contents.length, 0);
      Object.assign(node, { contents, pack: null, stream_ops: plain });
      stream.stream_ops = plain;
      node.parent.mtime = Date.now();
    },
  };
}
