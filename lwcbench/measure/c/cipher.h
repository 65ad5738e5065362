/* What the timing loop knows of a cipher. The pointers are volatile so that no call is optimised away. */
typedef unsigned long long length;
typedef const unsigned char *input;
typedef int encryption(unsigned char *, length *, input, length, input, length, input, input, input);
typedef int decryption(unsigned char *, length *, unsigned char *, input, length, input, length, input, input);

extern encryption *volatile lwcbench_encrypt;
extern decryption *volatile lwcbench_decrypt;
/* Bytes of key and of nonce. */
extern const int lwcbench_sizes[2];
