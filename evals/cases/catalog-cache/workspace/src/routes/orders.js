import { randomUUID } from 'node:crypto';
import { totals } from '../catalog/pricing.js';
import { onSale } from '../catalog/products.js';
import { table } from '../db.js';
import { group, HttpError } from '../router.js';
import { currentUser } from '../sessions.js';
import { seal, unseal } from '../signing.js';

const api = group('/api');
const stock = table('stock');

api.post('/orders', ({ body: { address } }) => {
  const user = currentUser();
  const lines = table('carts').get(user.id) ?? [];
  if (!lines.length || !address) throw new HttpError(422, 'a cart and an address are required');
  for (const { sku, quantity } of lines) {
    onSale(sku);
    if ((stock.get(sku)?.units ?? 0) < quantity) throw new HttpError(422, `${sku} is out of stock`);
  }
  for (const { sku, quantity } of lines) {
    stock.put(sku, { units: stock.get(sku).units - quantity });
  }
  const order = { id: randomUUID(), userId: user.id, address, lines, ...totals(lines) };
  table('orders').put(order.id, order);
  table('carts').remove(user.id);
  return { ...order, receipt: seal('receipt', order.id) };
});

api.get('/receipts/:receipt', ({ params }) => {
  const order = table('orders').get(unseal('receipt', params.receipt));
  if (!order) throw new HttpError(404, 'no such receipt');
  return order;
});
