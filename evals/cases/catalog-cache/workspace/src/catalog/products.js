import { EventEmitter } from 'node:events';
import { table } from '../db.js';
import { HttpError } from '../router.js';

export const events = new EventEmitter();

const products = table('products');
const EDITABLE = ['names', 'category', 'listCents', 'packSize', 'active'];

export const all = () => products.all();

export function find(sku) {
  const product = products.get(sku);
  if (!product) throw new HttpError(404, 'no such product');
  return product;
}

export function onSale(sku) {
  const product = find(sku);
  if (!product.active) throw new HttpError(404, 'no such product');
  return product;
}

function save(product) {
  if (!product.names?.en) throw new HttpError(422, 'an English name is required');
  if (!Number.isInteger(product.listCents) || product.listCents <= 0) {
    throw new HttpError(422, 'listCents must be a positive integer');
  }
  products.put(product.sku, product);
  events.emit('product.changed', product);
  return product;
}

export function create(fields) {
  if (!/^[A-Z0-9-]+$/.test(fields.sku ?? '')) throw new HttpError(422, 'invalid sku');
  if (products.get(fields.sku)) throw new HttpError(409, 'sku is in use');
  return save({ active: true, packSize: 1, ...fields });
}

export function edit(sku, fields) {
  const changes = Object.entries(fields).filter(([name]) => EDITABLE.includes(name));
  return save({ ...find(sku), ...Object.fromEntries(changes) });
}
