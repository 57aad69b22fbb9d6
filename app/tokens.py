"""Random names and secrets."""

import hmac
import re
import secrets
from hashlib import sha256

TOKEN_PATTERN = r"^[A-Za-z0-9_-]{32}$"
# No vowels, so no words; and nothing that reads as another character.
_PSEUDONYM_LETTERS = "23456789bcdfghjkmnpqrstvwxz"
# None looks like another in print or in a child's hand. Nine of them make 8e11 codes, so a slip or
# a guess hardly ever hits another card.
_CARD_LETTERS = "34679ACDEFHJKMNPRTWXY"


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest(token: str) -> str:
    """What is stored in place of a token."""
    return sha256(token.encode()).hexdigest()


def stream_token(participant_id: int, key: str, nonce: str) -> str:
    """It proves whose it is, even to a database restored from before it was made."""
    proof = hmac.new(key.encode(), nonce.encode(), sha256).hexdigest()
    return f"{participant_id}.{nonce}.{proof[:32]}"


def new_pseudonym(prefix: str) -> str:
    return f"{prefix}-" + "".join(secrets.choice(_PSEUDONYM_LETTERS) for _ in range(10))


def new_card_code() -> str:
    return "".join(secrets.choice(_CARD_LETTERS) for _ in range(9))


def typed_card_code(text: str) -> str:
    return re.sub("[^A-Z0-9]", "", text.upper())
