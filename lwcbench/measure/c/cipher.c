/* Joins one source to the timing loop. With NO_CIPHER it gives the program whose size is subtracted. */
#include "cipher.h"

#ifdef NO_CIPHER
encryption *volatile lwcbench_encrypt;
decryption *volatile lwcbench_decrypt;
const int lwcbench_sizes[2] = {0, 0};
#else
#include "api.h"
encryption crypto_aead_encrypt;
decryption crypto_aead_decrypt;
encryption *volatile lwcbench_encrypt = crypto_aead_encrypt;
decryption *volatile lwcbench_decrypt = crypto_aead_decrypt;
const int lwcbench_sizes[2] = {CRYPTO_KEYBYTES, CRYPTO_NPUBBYTES};
#endif
