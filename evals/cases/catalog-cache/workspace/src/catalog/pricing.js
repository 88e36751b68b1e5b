import { config } from '../config.js';
import { context } from '../router.js';

export function unitCents(product) {
  const terms = context.getStore()?.account?.terms;
  const percent = terms?.categories?.[product.category] ?? 0;
  return terms?.fixed?.[product.sku] ?? Math.round((product.listCents * (100 - percent)) / 100);
}

export function totals(lines) {
  const goodsCents = lines.reduce((sum, line) => sum + line.cents * line.quantity, 0);
  const { flatCents, freeFromCents } = config.shipping;
  const shippingCents = goodsCents === 0 || goodsCents >= freeFromCents ? 0 : flatCents;
  return { goodsCents, shippingCents, totalCents: goodsCents + shippingCents };
}
