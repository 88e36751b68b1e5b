import { create, edit, find } from '../catalog/products.js';
import { table } from '../db.js';
import { group } from '../router.js';
import { hasRole } from '../sessions.js';

const staff = group('/api', hasRole('staff'));

staff.get('/reports/sales', () => {
  const orders = table('orders').all();
  return {
    orders: orders.length,
    totalCents: orders.reduce((sum, order) => sum + order.totalCents, 0),
  };
});

staff.post('/products', ({ body }) => create(body));

staff.patch('/products/:sku', ({ params, body }) => edit(params.sku, body));

staff.get('/products/:sku/sourcing', ({ params }) => {
  const { supplier, costCents, listCents } = find(params.sku);
  return { supplier, costCents, marginCents: listCents - costCents };
});
