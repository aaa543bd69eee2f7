// The entry of the script that writes and reads an origin's IndexedDB. It runs in a blank document of that origin, in
// a tab of its own. flow/storage_state.h describes the databases' form.
import { decode, encode } from './encoding.js';

/**
 * @typedef {{keyPath?: string, keyPathArray?: string[]}} Keyed
 * @typedef {Keyed & {name: string, unique?: boolean, multiEntry?: boolean}} Index
 * @typedef {Keyed & {name: string, autoIncrement?: boolean, indexes?: Index[], records?: any[]}} Store
 * @typedef {{name: string, version: number, stores?: Store[]}} Database
 */

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * Runs `work`, and puts `place` before the message of its failure.
 * @template T
 * @param {string} place
 * @param {() => Promise<T>} work
 */
async function at(place, work) {
  try {
    return await work();
  } catch (error) {
    throw new Error(`${place}: ${/** @type {Error} */ (error).message}`, { cause: error });
  }
}

/**
 * A reviver for JSON.parse. The keys of a protobuf Struct come in another order in each process.
 * @type {(key: string, value: any) => unknown}
 */
const sortKeys = (_, value) =>
  typeof value !== 'object' || value === null || Array.isArray(value)
    ? value
    : Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));

/** @type {(record: any, part: 'key' | 'value') => Promise<any>} */
const partOf = async (record, part) => (part in record ? record[part] : decode(record[`${part}Encoded`]));

/** @type {(database: IDBDatabase, store: Store) => Promise<void>} */
async function fillStore(database, { name, records = [] }) {
  // A transaction would end while a value is being decoded.
  const rows = [];
  for (const [index, given] of records.entries()) {
    const decodeRow = async () => {
      const record = 'json' in given ? JSON.parse(given.json) : given;
      return { key: await partOf(record, 'key'), value: await partOf(record, 'value') };
    };
    rows.push(await at(`record ${index + 1}`, decodeRow));
  }
  const transaction = database.transaction(name, 'readwrite');
  const store = transaction.objectStore(name);
  await Promise.all([
    ...rows.map(({ key, value }, index) => at(`record ${index + 1}`, () => resultOf(store.add(value, key)))),
    new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    }),
  ]);
}

/** @param {Database} wanted */
async function writeDatabase({ name, version, stores = [] }) {
  await resultOf(indexedDB.deleteDatabase(name));
  const opening = indexedDB.open(name, version);
  /** @type {Promise<unknown>} */
  let created = Promise.resolve();
  /** @param {Store} store */
  const createStore = async (store) => {
    const options = { keyPath: store.keyPathArray ?? store.keyPath, autoIncrement: store.autoIncrement };
    const made = opening.result.createObjectStore(store.name, options);
    /** @param {Index} index */
    const createIndex = async (index) => made.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? [], index);
    await Promise.all((store.indexes ?? []).map((index) => at(`index "${index.name}"`, () => createIndex(index))));
  };
  opening.onupgradeneeded = () => {
    created = Promise.all(stores.map((store) => at(`store "${store.name}"`, () => createStore(store))));
  };
  const database = await resultOf(opening);
  await created;
  for (const store of stores) await at(`store "${store.name}"`, () => fillStore(database, store));
  database.close();
}

/** @type {(keyed: IDBObjectStore | IDBIndex) => Keyed} */
const keyPathOf = ({ keyPath }) =>
  Array.isArray(keyPath) ? { keyPathArray: keyPath } : { keyPath: keyPath ?? undefined };

/** @type {(store: IDBObjectStore) => Promise<Store>} */
async function readStore(store) {
  const indexes = [...store.indexNames]
    .map((name) => store.index(name))
    .map((index) => ({ name: index.name, ...keyPathOf(index), multiEntry: index.multiEntry, unique: index.unique }));
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const records = [];
  for (const [index, value] of values.entries()) {
    const keyEncoded = store.keyPath === null ? await encode(keys[index]) : undefined;
    const valueEncoded = await at(`record ${index + 1}`, () => encode(value));
    records.push({ json: JSON.stringify({ keyEncoded, valueEncoded }) });
  }
  return { name: store.name, autoIncrement: store.autoIncrement, ...keyPathOf(store), indexes, records };
}

/** @type {(name: string) => Promise<Database>} */
async function readDatabase(name) {
  const database = await resultOf(indexedDB.open(name));
  const stores = [];
  for (const store of database.objectStoreNames) {
    stores.push(await at(`store "${store}"`, () => readStore(database.transaction(store).objectStore(store))));
  }
  database.close();
  return { name, version: database.version, stores };
}

/** Each takes or gives an OriginStorage as JSON text, in which numbers stay exact. */
const operations = {
  /** Replaces the databases of the same names. @param {string} json */
  async write(json) {
    for (const database of JSON.parse(json, sortKeys).indexed_db) {
      await at(`database "${database.name}"`, () => writeDatabase(database));
    }
  },

  async read() {
    const databases = [];
    for (const name of (await indexedDB.databases()).map((database) => database.name ?? '').sort()) {
      databases.push(await at(`database "${name}"`, () => readDatabase(name)));
    }
    return JSON.stringify({ indexed_db: databases });
  },
};

Object.assign(globalThis, {
  /** @type {(wanted: string, operation: 'read' | 'write', json: string) => Promise<object>} */
  async runOnDatabases(wanted, operation, json) {
    if (origin !== new URL(wanted).origin) return { failure: 'the browser does not open that origin' };
    return operations[operation](json).then(
      (result) => ({ result }),
      (error) => ({ failure: error.message }),
    );
  },
});
