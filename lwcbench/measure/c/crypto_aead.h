/* Stands in for the header that SUPERCOP generates, where a source has none of its own. */
#pragma once
#ifdef __cplusplus
extern "C" {
#endif
int crypto_aead_encrypt(unsigned char *, unsigned long long *, const unsigned char *, unsigned long long,
                        const unsigned char *, unsigned long long, const unsigned char *,
                        const unsigned char *, const unsigned char *);
int crypto_aead_decrypt(unsigned char *, unsigned long long *, unsigned char *, const unsigned char *,
                        unsigned long long, const unsigned char *, unsigned long long,
                        const unsigned char *, const unsigned char *);
#ifdef __cplusplus
}
#endif
