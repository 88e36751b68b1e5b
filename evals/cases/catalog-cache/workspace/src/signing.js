import { createHmac, timingSafeEqual } from 'node:crypto';
import { config } from './config.js';

const key = process.env.SIGNING_KEY;
if (!key) throw new Error('set SIGNING_KEY');

const mac = (purpose, text) => createHmac('sha256', key).update(`${purpose}.${text}`).digest();

export function seal(purpose, data) {
  const text = Buffer.from(JSON.stringify({ data, at: Date.now() })).toString('base64url');
  return `${text}.${mac(purpose, text).toString('base64url')}`;
}

export function unseal(purpose, sealed) {
  const [text, signature = ''] = String(sealed).split('.');
  const given = Buffer.from(signature, 'base64url');
  const wanted = mac(purpose, text);
  if (given.length !== wanted.length || !timingSafeEqual(given, wanted)) return null;
  const { data, at } = JSON.parse(Buffer.from(text, 'base64url'));
  return Date.now() - at <= config.lifetimeSeconds[purpose] * 1000 ? data : null;
}
