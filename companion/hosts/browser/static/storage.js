// The data folder as IndexedDB holds it. Each save is one transaction, so a killed browser leaves all of it or none.
//   files:  path → { size, content, others }; `others` lists the names and sizes of files in the same folder whose
//           bytes follow in the content. A file that is kept in blocks has only a size, and one that is alone needs none
//   blocks: [path, number] → bytes
//   notes:  "writer" → the one tab that may save; "reserve" → room that is held back
const VERSION = 2; // 1 had no `others`. It is read as it is, but its release must not open this
const STORES = ["files", "blocks", "notes"];

const RESERVE = 16; // parts of 64 KB

export class TakenOver extends Error {}

export class Storage {
  constructor(name) {
    this.name = name;
    this.writer = crypto.randomUUID();
  }

  // From now on no other tab can save, not even one that was frozen as it lost the lock.
  async takeOver() {
    await this.transact(({ notes }) => notes.put(this.writer, "writer"));
    // WebKit's private windows refuse blobs.
    this.takesBlobs = await this.transact(({ notes }) => notes.put(new Blob(["?"]), "blob")).then(
      () => true,
      (error) => error.name === "QuotaExceededError",
    );
  }

  async read() {
    let asked;
    await this.transact(({ files, blocks }) => {
      asked = [files.getAllKeys(), files.getAll(), blocks.getAllKeys(), blocks.getAll()];
    });
    const [paths, files, places, blocks] = asked.map((request) => request.result);
    return {
      files: paths.map((path, index) => [path, files[index]]),
      blocks: places.map((place, index) => [place, blocks[index]]),
    };
  }

  // Each of `files` and `blocks` lists keys with their new values, or with null to delete.
  // Deleting games must work when there is no room, which is when people do it, so that alone may use the reserve.
  async save(changes, isDeleting) {
    try {
      await this.write(changes);
    } catch (error) {
      if (error.name !== "QuotaExceededError" || !isDeleting) throw error;
      await this.transact(({ notes }) => notes.delete("reserve"));
      this.hasReserve = false;
      return this.write(changes);
    }
    this.hasReserve ||= await this.reserve();
  }

  // Random, so that the browser cannot compress it.
  reserve() {
    const room = () => Array.from({ length: RESERVE }, () => crypto.getRandomValues(new Uint8Array(2 ** 16)));
    return this.transact(({ notes }) => {
      notes.count("reserve").onsuccess = ({ target }) => target.result || notes.put(room(), "reserve");
    }).then(
      () => true,
      () => false,
    );
  }

  write(changes) {
    return this.transact((stores, abort) => {
      stores.notes.get("writer").onsuccess = ({ target }) => {
        try {
          if (target.result !== this.writer) throw new TakenOver();
          for (const [name, entries] of Object.entries(changes)) {
            for (const [key, value] of entries) {
              if (value === null) stores[name].delete(key);
              else stores[name].put(value, key);
            }
          }
        } catch (error) {
          abort(error);
        }
      };
    });
  }

  // A new connection each time: phones drop those of a page that was in the background.
  async transact(task) {
    const database = await new Promise((resolve, reject) => {
      const opening = indexedDB.open(this.name, VERSION);
      opening.onupgradeneeded = ({ oldVersion }) => {
        for (const store of oldVersion ? [] : STORES) opening.result.createObjectStore(store);
      };
      opening.onsuccess = () => resolve(opening.result);
      opening.onerror = () => reject(opening.error);
    });
    return new Promise((resolve, reject) => {
      const transaction = database.transaction(STORES, "readwrite", { durability: "strict" });
      transaction.oncomplete = resolve;
      transaction.onerror = ({ target }) => reject(target.error);
      transaction.onabort = () => reject(transaction.error ?? new Error("The browser gave up saving."));
      task(Object.fromEntries(STORES.map((store) => [store, transaction.objectStore(store)])), (error) => {
        reject(error);
        transaction.abort();
      });
    }).finally(() => database.close());
  }
}
