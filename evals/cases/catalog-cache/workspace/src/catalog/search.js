import { all, events } from './products.js';

const index = new Map();

const words = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

function add(product) {
  index.set(product.sku, words([product.sku, ...Object.values(product.names)].join(' ')));
}

export function rebuild() {
  index.clear();
  all().forEach(add);
}

export function search(query) {
  const wanted = words(query);
  return [...index]
    .filter(([, known]) => wanted.every((part) => known.some((word) => word.startsWith(part))))
    .map(([sku]) => sku)
    .sort();
}

events.on('product.changed', add);
