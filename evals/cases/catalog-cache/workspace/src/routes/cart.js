import { totals } from '../catalog/pricing.js';
import { onSale } from '../catalog/products.js';
import { table } from '../db.js';
import { group, HttpError } from '../router.js';
import { currentUser } from '../sessions.js';
import { unseal } from '../signing.js';

const carts = table('carts');
const cart = group('/api/cart');

const summary = (lines) => ({ lines, ...totals(lines) });

cart.get('', () => summary(carts.get(currentUser().id) ?? []));

cart.post('/lines', ({ body: { offer, quantity } }) => {
  const { id } = currentUser();
  if (!Number.isInteger(quantity) || quantity < 0 || quantity > 999) {
    throw new HttpError(422, 'quantity must be between 0 and 999');
  }
  const item = unseal('offer', offer);
  if (!item) throw new HttpError(409, 'offer is not valid');
  onSale(item.sku);
  const lines = (carts.get(id) ?? []).filter((line) => line.sku !== item.sku);
  if (quantity > 0) lines.push({ ...item, quantity });
  carts.put(id, lines);
  return summary(lines);
});
