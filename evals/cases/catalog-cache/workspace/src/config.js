import { readFileSync } from 'node:fs';

const load = (name) => JSON.parse(readFileSync(new URL(`../config/${name}.json`, import.meta.url)));

export const config = load('shop');
export const feeds = load('feeds');
