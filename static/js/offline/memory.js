// What this device keeps of each person's shopping list. Tabs and the worker share it.
//
//   waiting  changes that the server has yet to confirm, oldest first
//   notes    what the person must hear about changes that were sent later; `hasNewNotes` until a page has told
//   lists    the newest list that the server gave, by its days

const STORE = "people";
const blank = () => ({ waiting: [], notes: [], lists: {} });
const channel = new BroadcastChannel("shopping");
const listeners = [];
// Where the browser stores nothing, or no more, the page's own memory has to do.
const unstored = new Map();
let opened;

function open() {
  return (opened ??= new Promise((resolve, reject) => {
    const request = indexedDB.open("mealplanner", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  }));
}

async function transact(mode, work, mayReopen = true) {
  const database = await open();
  let transaction;
  try {
    transaction = database.transaction(STORE, mode);
  } catch (error) {
    // A phone closes the database of a page that has been in the background.
    if (!mayReopen) throw error;
    opened = undefined;
    return transact(mode, work, false);
  }
  const request = work(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

function tell(person) {
  channel.postMessage(person);
  for (const listener of listeners) listener(person);
}

export const isLasting = (person) => !unstored.has(person);

export async function recall(person) {
  return unstored.get(person) ?? (await transact("readonly", (store) => store.get(person)).catch(() => null)) ?? blank();
}

/** `edit` changes the record in place. No other tab can come between its reading and its writing. */
export async function update(person, edit) {
  const write = (store) => {
    const request = store.get(person);
    request.onsuccess = () => {
      const record = request.result ?? blank();
      edit(record);
      store.put(record, person);
    };
    return request;
  };
  if (!isLasting(person) || !(await transact("readwrite", write).then(() => true, () => false))) {
    const record = await recall(person);
    if (isLasting(person)) unstored.set(person, record);
    edit(unstored.get(person));
  }
  tell(person);
}

export async function forget(person) {
  unstored.delete(person);
  await transact("readwrite", (store) => store.delete(person)).catch(() => {});
  tell(person);
}

export const people = () => transact("readonly", (store) => store.getAllKeys()).catch(() => []);

/** Of anyone who is no longer signed in, keep only what the server does not have. */
export async function forgetListsExcept(signedIn) {
  for (const person of await people()) {
    if (person === signedIn) continue;
    const { waiting, notes, lists } = await recall(person);
    if (!waiting.length && !notes.length) await forget(person);
    else if (Object.keys(lists).length) await update(person, (record) => (record.lists = {}));
  }
}

/** `listener` is given the person whose record has changed, here or elsewhere. */
export function onChange(listener) {
  listeners.push(listener);
  channel.addEventListener("message", ({ data }) => listener(data));
}
