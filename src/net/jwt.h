/*
 * jwt.h
 *	  Signed JSON Web Tokens.
 */
#ifndef TCO_JWT_H
#define TCO_JWT_H

extern char *tco_jwt_sign(const char *header, const char *claims, const char *private_key);

#endif /* TCO_JWT_H */
