async function call(method, path, body) {
  const response = await fetch(path, {
    method,
    headers: body ? { 'content-type': 'application/json' } : {},
    body: body && JSON.stringify(body),
  });
  const result = await response.json();
  if (!response.ok) throw Object.assign(new Error(result.error), { status: response.status });
  return result;
}

const language = () => document.documentElement.lang;

export function browse(query, page = 1) {
  return call('GET', `/api/products?${new URLSearchParams({ q: query, page, lang: language() })}`);
}

export const product = (sku) => call('GET', `/api/products/${sku}?lang=${language()}`);

export const stock = (sku) => call('GET', `/api/stock/${sku}`);

export async function addToCart(item, quantity) {
  try {
    return await call('POST', '/api/cart/lines', { offer: item.offer, quantity });
  } catch (error) {
    if (error.status !== 409) throw error;
    const { offer } = await product(item.sku);
    return call('POST', '/api/cart/lines', { offer, quantity });
  }
}

export const checkout = (address) => call('POST', '/api/orders', { address });
