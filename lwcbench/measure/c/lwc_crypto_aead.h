/* Stands in for the header of NIST's microcontroller framework. The linker drops the record it describes. */
#pragma once
#include <crypto_aead.h>

typedef struct {
  const char *variant, *implementation;
  int key_bytes, nonce_bytes, tag_bytes;
  __typeof__(crypto_aead_encrypt) *encrypt;
  __typeof__(crypto_aead_decrypt) *decrypt;
} aead_ctx;
