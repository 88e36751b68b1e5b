import { AsyncLocalStorage } from 'node:async_hooks';

export const context = new AsyncLocalStorage();

export class HttpError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const routes = [];

export function group(base, guard = () => {}) {
  const add = (method) => (path, handler) => {
    const pattern = new RegExp(`^${(base + path).replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`);
    routes.push({ method, pattern, guard, handler });
  };
  return { get: add('GET'), post: add('POST'), patch: add('PATCH') };
}

export function dispatch(method, url, body) {
  for (const route of routes) {
    const match = route.method === method && route.pattern.exec(url.pathname);
    if (!match) continue;
    route.guard();
    return route.handler({ params: match.groups, query: url.searchParams, body });
  }
  throw new HttpError(404, 'not found');
}
