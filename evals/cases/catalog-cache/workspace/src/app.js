import { context, dispatch, HttpError } from './router.js';
import './routes/backoffice.js';
import './routes/cart.js';
import './routes/catalog.js';
import './routes/orders.js';
import { identify } from './sessions.js';

const MAX_BODY = 64 * 1024;

async function readJson(request) {
  let text = '';
  for await (const chunk of request.setEncoding('utf8')) {
    text += chunk;
    if (text.length > MAX_BODY) throw new HttpError(413, 'body too large');
  }
  if (!text) return {};
  if (request.headers['content-type'] !== 'application/json') {
    throw new HttpError(415, 'send JSON');
  }
  try {
    return JSON.parse(text) ?? {};
  } catch {
    throw new HttpError(400, 'invalid JSON');
  }
}

export async function handle(request, response) {
  let status = 200;
  let result;
  try {
    const url = new URL(request.url, 'http://localhost');
    const body = await readJson(request);
    result = context.run(identify(request), () => dispatch(request.method, url, body));
  } catch (error) {
    status = error.status ?? 500;
    if (status === 500) console.error(error);
    result = { error: status === 500 ? 'internal error' : error.message };
  }
  response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  response.end(JSON.stringify(result));
}
