/*
 * jwt.c
 *	  RS256 through OpenSSL.  Nothing can raise an error while OpenSSL's objects are alive.
 */
#include "postgres.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>

#include "net/jwt.h"

/* Enough for a key of 8,192 bits. */
#define MAX_SIGNATURE_BYTES 1024

/* Bytes in the URL alphabet of base 64, without padding. */
static char *
base64url(const void *bytes, Size length)
{
	char *encoded = palloc((length + 2) / 3 * 4 + 1);

	EVP_EncodeBlock((unsigned char *) encoded, bytes, (int) length);
	encoded[strcspn(encoded, "=")] = '\0';
	for (char *p = encoded; (p = strpbrk(p, "+/")) != NULL; p++)
		*p = *p == '+' ? '-' : '_';
	return encoded;
}

/* Keep OpenSSL from asking the terminal for the passphrase of an encrypted key. */
static int
no_passphrase(char *buffer, int size, int writing, void *argument)
{
	return -1;
}

/* Sign text with an RSA key in PEM form. */
static bool
sign(const char *text, const char *private_key, unsigned char *signature, size_t *length)
{
	BIO *source = BIO_new_mem_buf(private_key, -1);
	EVP_PKEY *key = source ? PEM_read_bio_PrivateKey(source, NULL, no_passphrase, NULL) : NULL;
	EVP_MD_CTX *digest = EVP_MD_CTX_new();
	bool done =
		key != NULL && digest != NULL && EVP_PKEY_base_id(key) == EVP_PKEY_RSA &&
		EVP_PKEY_size(key) <= (int) *length &&
		EVP_DigestSignInit(digest, NULL, EVP_sha256(), NULL, key) == 1 &&
		EVP_DigestSign(digest, signature, length, (const unsigned char *) text, strlen(text)) == 1;

	EVP_MD_CTX_free(digest);
	EVP_PKEY_free(key);
	BIO_free(source);

	/* The session's own TLS connection shares the queue. */
	ERR_clear_error();
	return done;
}

/* A token of the given JSON texts, or NULL if the key cannot sign. */
char *
tco_jwt_sign(const char *header, const char *claims, const char *private_key)
{
	char *text =
		psprintf("%s.%s", base64url(header, strlen(header)), base64url(claims, strlen(claims)));
	unsigned char signature[MAX_SIGNATURE_BYTES];
	size_t length = sizeof(signature);

	if (!sign(text, private_key, signature, &length))
		return NULL;
	return psprintf("%s.%s", text, base64url(signature, length));
}
