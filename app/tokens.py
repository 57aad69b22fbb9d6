"""Random names and secrets."""

import secrets
from hashlib import sha256

TOKEN_PATTERN = r"^[A-Za-z0-9_-]{32}$"
# No vowels, so no words; and nothing that reads as another character.
_PSEUDONYM_LETTERS = "23456789bcdfghjkmnpqrstvwxz"


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest(token: str) -> str:
    """What is stored in place of a token."""
    return sha256(token.encode()).hexdigest()


def new_pseudonym(prefix: str) -> str:
    return f"{prefix}-" + "".join(secrets.choice(_PSEUDONYM_LETTERS) for _ in range(10))
