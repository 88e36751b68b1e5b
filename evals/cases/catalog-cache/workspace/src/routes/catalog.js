import { present } from '../catalog/present.js';
import { find, onSale } from '../catalog/products.js';
import { search } from '../catalog/search.js';
import { config } from '../config.js';
import { table } from '../db.js';
import { group } from '../router.js';

const api = group('/api');

api.get('/products', ({ query }) => {
  const page = Math.max(1, Number.parseInt(query.get('page'), 10) || 1);
  const found = search(query.get('q') ?? '').map(find).filter((product) => product.active);
  const items = found
    .slice((page - 1) * config.pageSize, page * config.pageSize)
    .map((product) => present(product, query.get('lang')));
  return { page, total: found.length, items };
});

api.get('/products/:sku', ({ params, query }) => present(onSale(params.sku), query.get('lang')));

api.get('/stock/:sku', ({ params }) => ({ units: table('stock').get(params.sku)?.units ?? 0 }));
