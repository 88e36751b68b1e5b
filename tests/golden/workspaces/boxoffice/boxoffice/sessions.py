"""Buyers have no accounts. A signed cookie ties their holds together."""

import hmac
import secrets

_KEY = secrets.token_bytes(32)


def _sign(buyer):
    return hmac.new(_KEY, buyer.encode(), "sha256").hexdigest()


def start():
    buyer = secrets.token_hex(16)
    return f"{buyer}.{_sign(buyer)}"


def buyer_of(cookie):
    buyer, _, signature = cookie.partition(".")
    if not hmac.compare_digest(signature.encode(), _sign(buyer).encode()):
        raise PermissionError("session expired")
    return buyer
