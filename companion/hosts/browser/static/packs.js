// Years of photos would not fit in memory, so a file's bytes stay with the browser until Python reads them.
// A browser spends kilobytes on each blob that it lends, so the photos of one game share one.
const EIO = 29;
const WRITING = 3; // of the flags with which a file is opened

// The bytes of some files of one folder, end to end. A file's node has `pack` and `packedAt` until it is written to.
export class Pack {
  // `content` is a blob, or bytes where the browser stores no blobs.
  constructor(nodes, content) {
    Object.assign(this, { nodes, content, names: nodes.map(({ name }) => name) });
  }

  static of(nodes, asBlob) {
    const parts = nodes.map((node) => bytesOf(node));
    if (asBlob) return new Pack(nodes, new Blob(parts));
    const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
    let at = 0;
    for (const part of parts) {
      bytes.set(part, at);
      at += part.length;
    }
    return new Pack(nodes, bytes);
  }

  // As it is stored, under the path of its first file.
  get record() {
    const [first, ...others] = this.nodes;
    return { size: first.usedBytes, content: this.content, others: others.map((node) => [node.name, node.usedBytes]) };
  }

  // From now on its files are read from it.
  replaceContents(operations) {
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

function bytesOf({ pack, packedAt, contents, usedBytes }, start = 0, end = usedBytes) {
  if (!pack) return contents.subarray(start, end);
  const part = pack.content.slice(packedAt + start, packedAt + end);
  return part instanceof Blob ? new Uint8Array(new FileReaderSync().readAsArrayBuffer(part)) : part;
}

// What Python's file system does with a packed file. One that is opened for writing becomes a plain file again.
export function packedOperations(FS) {
  const plain = FS.filesystems.MEMFS.stream_ops;
  const readable = (...given) => {
    try {
      return bytesOf(...given);
    } catch {
      throw new FS.ErrnoError(EIO);
    }
  };
  return {
    empty: new Uint8Array(),
    llseek: plain.llseek,
    read({ node }, buffer, offset, length, position) {
      const count = Math.max(Math.min(length, node.usedBytes - position), 0);
      if (count) buffer.set(readable(node, position, position + count), offset);
      return count;
    },
    open(stream) {
      const { node, flags } = stream;
      if (!(flags & WRITING)) return;
      Object.assign(node, { contents: readable(node), pack: null, stream_ops: plain });
      stream.stream_ops = plain;
      node.parent.mtime = Date.now();
    },
  };
}
