import { appendFileSync, existsSync, readFileSync } from 'node:fs';

const tables = new Map();
let journal = null;

function rows(name) {
  if (!tables.has(name)) tables.set(name, new Map());
  return tables.get(name);
}

function apply([name, key, row]) {
  if (row === null) rows(name).delete(key);
  else rows(name).set(key, row);
}

function write(change) {
  if (journal) appendFileSync(journal, `${JSON.stringify(change)}\n`, { flush: true });
  apply(change);
}

export function open(path) {
  if (existsSync(path)) {
    for (const line of readFileSync(path, 'utf8').split('\n').filter(Boolean)) {
      apply(JSON.parse(line));
    }
  }
  journal = path;
}

export function table(name) {
  return {
    get: (key) => rows(name).get(key),
    all: () => [...rows(name).values()],
    put: (key, row) => write([name, key, row]),
    remove: (key) => write([name, key, null]),
  };
}
