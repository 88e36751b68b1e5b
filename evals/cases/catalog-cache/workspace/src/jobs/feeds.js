import { existsSync, readFileSync, renameSync } from 'node:fs';
import { table } from '../db.js';

const PARSERS = { number: Number, flag: (text) => text === 'Y' };

export function load(feed, text) {
  const [header, ...lines] = text.trim().split(/\r?\n/).map((line) => line.split('\t'));
  const target = table(feed.table);
  let loaded = 0;
  for (const cells of lines) {
    const cell = (column) => cells[header.indexOf(column)];
    const row = target.get(cell(feed.key));
    if (!row && feed.table !== 'stock') continue;
    const fields = Object.entries(feed.columns).map(([column, [field, type]]) => [
      field,
      PARSERS[type](cell(column)),
    ]);
    if (fields.some(([, value]) => Number.isNaN(value))) continue;
    target.put(cell(feed.key), { ...row, ...Object.fromEntries(fields) });
    loaded += 1;
  }
  return loaded;
}

export function schedule(feed) {
  setInterval(() => {
    if (!existsSync(feed.file)) return;
    try {
      const loaded = load(feed, readFileSync(feed.file, 'utf8'));
      renameSync(feed.file, `${feed.file}.done`);
      console.log(`${feed.name}: ${loaded} rows`);
    } catch (error) {
      console.error(`${feed.name}: ${error.message}`);
    }
  }, feed.everyMinutes * 60_000);
}
