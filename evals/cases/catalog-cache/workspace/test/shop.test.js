import assert from 'node:assert/strict';
import { test } from 'node:test';
import '../src/app.js';
import { create, edit } from '../src/catalog/products.js';
import { context, dispatch } from '../src/router.js';

const call = (method, path, body) =>
  context.run({ user: { id: 'u1' } }, () => dispatch(method, new URL(path, 'http://localhost'), body));

create({ sku: 'PAN-28', names: { en: 'Frying pan', de: 'Bratpfanne' }, listCents: 3200 });

test('language comes from the query', () => {
  assert.equal(call('GET', '/api/products/PAN-28?lang=de').name, 'Bratpfanne');
  assert.equal(call('GET', '/api/products/PAN-28?lang=xx').name, 'Frying pan');
});

test('search follows an edit', () => {
  edit('PAN-28', { names: { en: 'Skillet' } });
  assert.equal(call('GET', '/api/products?q=skil').total, 1);
});

test('small orders pay shipping', () => {
  const { offer } = call('GET', '/api/products/PAN-28');
  assert.equal(call('POST', '/api/cart/lines', { offer, quantity: 2 }).totalCents, 7090);
});
