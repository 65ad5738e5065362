"""The ciphers of the `ciphers` extra, and the program that times them: the Python twin of c/loop.c.

Every call sets up its key, as a call of crypto_aead_encrypt does.
"""

import gc
import random
import sys
from collections.abc import Callable
from importlib import import_module
from itertools import repeat
from typing import NamedTuple

from lwcbench.measure.clock import reader

# Both directions take key, nonce, data and AD; decryption raises an exception for a forgery.
Transform = Callable[[bytes, bytes, bytes, bytes], bytes]
TAG_BYTES = 16


def _cryptography(name: str) -> tuple[Transform, Transform]:
    cipher = getattr(import_module("cryptography.hazmat.primitives.ciphers.aead"), name)
    return (
        lambda key, nonce, data, ad: cipher(key).encrypt(nonce, data, ad),
        lambda key, nonce, data, ad: cipher(key).decrypt(nonce, data, ad),
    )


def _pynacl(name: str) -> tuple[Transform, Transform]:
    bindings = import_module("nacl.bindings")
    encrypt, decrypt = (getattr(bindings, f"crypto_aead_{name}_{way}") for way in ("encrypt", "decrypt"))
    return (
        lambda key, nonce, data, ad: encrypt(data, ad, nonce, key),
        lambda key, nonce, data, ad: decrypt(data, ad, nonce, key),
    )


def _pycryptodome(name: str) -> tuple[Transform, Transform]:
    new = import_module(f"Crypto.Cipher.{name}").new

    def encrypt(key: bytes, nonce: bytes, data: bytes, ad: bytes) -> bytes:
        cipher = new(key, nonce=nonce)
        cipher.update(ad)
        return b"".join(cipher.encrypt_and_digest(data))

    def decrypt(key: bytes, nonce: bytes, data: bytes, ad: bytes) -> bytes:
        cipher = new(key, nonce=nonce)
        cipher.update(ad)
        return cipher.decrypt_and_verify(memoryview(data)[:-TAG_BYTES], data[-TAG_BYTES:])

    return encrypt, decrypt


class Cipher(NamedTuple):
    package: str
    name_in_package: str
    key_bytes: int
    nonce_bytes: int


ADAPTERS = {"cryptography": _cryptography, "pynacl": _pynacl, "pycryptodome": _pycryptodome}
CIPHERS = {
    "AES-128-GCM": Cipher("cryptography", "AESGCM", 16, 12),
    "AES-128-OCB": Cipher("cryptography", "AESOCB3", 16, 12),
    "AES-128-CCM": Cipher("cryptography", "AESCCM", 16, 12),
    "ChaCha20-Poly1305": Cipher("cryptography", "ChaCha20Poly1305", 32, 12),
    "AEGIS-128L": Cipher("pynacl", "aegis128l", 16, 16),
    "AEGIS-256": Cipher("pynacl", "aegis256", 32, 32),
    "Ascon-AEAD128": Cipher("pycryptodome", "Ascon", 16, 16),
}


def serve(name: str, timer: str, longest: str) -> None:
    cipher, now = CIPHERS[name], reader(timer)
    encrypt, decrypt = ADAPTERS[cipher.package](cipher.name_in_package)
    key, nonce, noise = map(random.Random(0).randbytes, (cipher.key_bytes, cipher.nonce_bytes, int(longest)))
    gc.disable()

    def timed(transform: Transform, data: bytes, ad: bytes, calls: int) -> tuple[int, bytes]:
        for count in ((calls + 2) // 4, calls):
            start = now()
            for _ in repeat(None, count):
                result = transform(key, nonce, data, ad)
        return now() - start, result

    def sample(ad_size: int, size: int, calls: int) -> str:
        ad, text = noise[:ad_size], noise[:size]
        encrypting, sealed = timed(encrypt, text, ad, calls)
        decrypting, opened = timed(decrypt, sealed, ad, calls)
        return f"{encrypting} {decrypting}" if opened == text else "no no"

    def answer(request: str, *words: str) -> str:
        if request == "sizes":
            return f"{cipher.key_bytes} {cipher.nonce_bytes}"
        if request == "idle":
            return " ".join(str(-now() + now()) for _ in range(101))
        if request == "time":
            return " ".join(sample(*map(int, words[at : at + 3])) for at in range(0, len(words), 3))
        key, nonce, ad, data = (bytes.fromhex(word[1:]) for word in words)
        try:
            return "x" + (encrypt if request == "encrypt" else decrypt)(key, nonce, data, ad).hex()
        except Exception:  # each package has its own exception for a forgery
            return "no"

    for line in sys.stdin:
        print(answer(*line.split()), flush=True)
