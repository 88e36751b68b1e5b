import { table } from './db.js';
import { context, HttpError } from './router.js';
import { unseal } from './signing.js';

function cookie(request, name) {
  const pairs = (request.headers.cookie ?? '').split(/;\s*/).map((pair) => pair.split('='));
  return pairs.find(([key]) => key === name)?.[1];
}

export function identify(request) {
  const session = unseal('session', cookie(request, 'sid'));
  const user = session && table('users').get(session.userId);
  return { user, account: user && table('accounts').get(user.accountId) };
}

export function currentUser() {
  const { user } = context.getStore();
  if (!user) throw new HttpError(401, 'sign in first');
  return user;
}

export const hasRole = (role) => () => {
  if (!currentUser().roles?.includes(role)) throw new HttpError(403, 'not allowed');
};
