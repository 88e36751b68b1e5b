import { config } from '../config.js';
import { seal } from '../signing.js';
import { unitCents } from './pricing.js';

export function present(product, requested) {
  const language = config.languages.includes(requested) ? requested : 'en';
  const { sku, category, packSize } = product;
  const cents = unitCents(product);
  return {
    sku,
    name: product.names[language] ?? product.names.en,
    category,
    packSize,
    image: `https://images.example.com/${sku}.webp`,
    cents,
    offer: seal('offer', { sku, cents }),
  };
}
