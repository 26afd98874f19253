"""Ed25519, with keys and signatures in hex. A seal covers a key, so that only its drawer can write its file.

PyNaCl is imported late, as most commands need none of this.
"""


def public_key_of(private_key: str) -> str:
    from nacl.signing import SigningKey

    return bytes(SigningKey(bytes.fromhex(private_key)).verify_key).hex()


def sign(private_key: str, text: str) -> str:
    from nacl.signing import SigningKey

    return SigningKey(bytes.fromhex(private_key)).sign(text.encode()).signature.hex()


def is_signed(public_key: str, text: str, signature: str) -> bool:
    from nacl.exceptions import BadSignatureError
    from nacl.signing import VerifyKey

    try:
        VerifyKey(bytes.fromhex(public_key)).verify(text.encode(), bytes.fromhex(signature))
    except BadSignatureError:
        return False
    return True
