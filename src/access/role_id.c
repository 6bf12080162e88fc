/*
 * role_id.c
 *	  A role, stored as its OID and dumped as its name.
 *
 * regrole would do the same, but it refuses the name of a role that does not exist.  One such role
 * would fail the restore of a whole table, even under pg_restore --no-privileges.
 */
#include "postgres.h"

#include "fmgr.h"
#include "miscadmin.h"
#include "utils/acl.h"

/* A name that no role has gives InvalidOid. */
PG_FUNCTION_INFO_V1(tco_role_id_in);
Datum
tco_role_id_in(PG_FUNCTION_ARGS)
{
	PG_RETURN_OID(get_role_oid(PG_GETARG_CSTRING(0), true));
}

/* A role that no longer exists has an empty name. */
PG_FUNCTION_INFO_V1(tco_role_id_out);
Datum
tco_role_id_out(PG_FUNCTION_ARGS)
{
	char *name = GetUserNameFromId(PG_GETARG_OID(0), true);

	PG_RETURN_CSTRING(name != NULL ? name : pstrdup(""));
}
