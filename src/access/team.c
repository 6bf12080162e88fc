/*
 * team.c
 *	  Which teams' rows the calling role may see.
 *
 * A team role is one that holds tco_internal.team_mark or has a row in tco_internal.team_grant,
 * directly or by membership, and is not a reader.  It sees a team only if it has both, so the loss
 * of either hides rows.  Any other role sees every row of the views that it was granted.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "util/map.h"

/* What a call site has found out.  It holds while the roles and the statement stay the same. */
typedef struct Access
{
	MemoryContext context;
	Oid outer_role;
	Oid current_role;
	TimestampTz statement_start;
	TcoNames *teams; /* NULL for all teams */
} Access;

/* A relation of tco_internal, found whatever the caller's privileges. */
static Oid
internal_relation(const char *name)
{
	Oid relation = get_relname_relid(name, get_namespace_oid("tco_internal", false));

	if (!OidIsValid(relation))
		elog(ERROR, "relation tco_internal.%s does not exist", name);
	return relation;
}

/* Whether a role may select from a mark. */
static bool
has_mark(Oid role, const char *mark)
{
	return pg_class_aclcheck(internal_relation(mark), role, ACL_SELECT) == ACLCHECK_OK;
}

/* Add a team to a set.  A table of names also holds each one in lower case, hence the note. */
static void
add_team(TcoNames *teams, const text *team)
{
	const TcoName *name = tco_name_enter(teams, VARDATA_ANY(team), (int) VARSIZE_ANY_EXHDR(team));

	unconstify(TcoName *, name)->note = teams;
}

/* Whether a team is in a set.  NULL stands for all teams. */
static bool
has_team(TcoNames *teams, const text *team)
{
	const char *bytes = VARDATA_ANY(team);
	int length = (int) VARSIZE_ANY_EXHDR(team);
	const TcoName *name;

	if (teams == NULL)
		return true;
	name = tco_name_find(teams, bytes, length, tco_hash(bytes, length));
	return name != NULL && name->note != NULL;
}

/* The part of some teams that a role may see. */
static TcoNames *
narrow_teams(TcoNames *teams, Oid role)
{
	bool is_team_role;
	TcoNames *granted;
	Relation table;
	TableScanDesc scan;
	TupleTableSlot *row;

	if (has_mark(role, "reader_mark"))
		return teams;
	is_team_role = has_mark(role, "team_mark");
	granted = tco_names_create();

	table = table_open(internal_relation("team_grant"), AccessShareLock);
	scan = table_beginscan(table, GetActiveSnapshot(), 0, NULL);
	row = table_slot_create(table, NULL);
	while (table_scan_getnextslot(scan, ForwardScanDirection, row))
	{
		Oid grantee;
		text *team;

		CHECK_FOR_INTERRUPTS();
		slot_getallattrs(row);
		grantee = DatumGetObjectId(row->tts_values[0]);
		if (!OidIsValid(grantee) || !has_privs_of_role(role, grantee))
			continue;
		is_team_role = true;
		team = DatumGetTextPP(row->tts_values[1]);
		if (has_mark(grantee, "team_mark") && has_team(teams, team))
			add_team(granted, team);
	}
	ExecDropSingleTupleTableSlot(row);
	table_endscan(scan);
	table_close(table, AccessShareLock);
	return is_team_role ? granted : teams;
}

/* Whether a role may select from a view, or from any of its columns. */
static bool
may_read(Oid role, Oid view)
{
	return pg_class_aclcheck(view, role, ACL_SELECT) == ACLCHECK_OK ||
		   pg_attribute_aclcheck_all(view, role, ACL_SELECT, ACLMASK_ANY) == ACLCHECK_OK;
}

/*
 * The teams that every role behind a query may see: the one that called any SECURITY DEFINER
 * function, the one that runs it, and the owners of the views that it goes through.
 *
 * The server checks privileges only as a query starts.  After that, SET ROLE or a REVOKE can leave
 * a role that is no team role but has no right to the view either, so they are checked again.
 */
static TcoNames *
visible_teams(NullableDatum path)
{
	TcoNames *teams = narrow_teams(NULL, GetOuterUserId());
	Datum *steps;
	int count;

	if (GetUserId() != GetOuterUserId())
		teams = narrow_teams(teams, GetUserId());
	if (path.isnull || has_mark(GetUserId(), "reader_mark"))
		return teams;

	deconstruct_array(DatumGetArrayTypeP(path.value), OIDOID, sizeof(Oid), true, TYPALIGN_INT,
					  &steps, NULL, &count);
	for (int i = 0; i + 1 < count; i += 2)
	{
		Oid owner = DatumGetObjectId(steps[i + 1]);

		if (!may_read(OidIsValid(owner) ? owner : GetUserId(), DatumGetObjectId(steps[i])))
			return tco_names_create();
		if (OidIsValid(owner))
			teams = narrow_teams(teams, owner);
	}
	return teams;
}

/* The same, worked out once for a call site.  The path is its last argument. */
static TcoNames *
cached_teams(FunctionCallInfo fcinfo)
{
	Access *access = fcinfo->flinfo->fn_extra;
	MemoryContext caller;

	if (access == NULL)
	{
		access = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(Access));
		access->context =
			AllocSetContextCreate(fcinfo->flinfo->fn_mcxt, "tco teams", ALLOCSET_SMALL_SIZES);
		fcinfo->flinfo->fn_extra = access;
	}
	if (access->current_role == GetUserId() && access->outer_role == GetOuterUserId() &&
		access->statement_start == GetCurrentStatementStartTimestamp())
		return access->teams;

	access->current_role = InvalidOid;
	MemoryContextReset(access->context);
	caller = MemoryContextSwitchTo(access->context);
	access->teams = visible_teams(fcinfo->args[PG_NARGS() - 1]);
	MemoryContextSwitchTo(caller);
	access->outer_role = GetOuterUserId();
	access->current_role = GetUserId();
	access->statement_start = GetCurrentStatementStartTimestamp();
	return access->teams;
}

/* tco_internal.sees_team(team, path) */
PG_FUNCTION_INFO_V1(tco_sees_team);
Datum
tco_sees_team(PG_FUNCTION_ARGS)
{
	TcoNames *teams = cached_teams(fcinfo);

	PG_RETURN_BOOL(teams == NULL || (!PG_ARGISNULL(0) && has_team(teams, PG_GETARG_TEXT_PP(0))));
}

/* tco_internal.sees_all_teams(path) */
PG_FUNCTION_INFO_V1(tco_sees_all_teams);
Datum
tco_sees_all_teams(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(cached_teams(fcinfo) == NULL);
}

/* tco_internal.has_team_grant(team, path) */
PG_FUNCTION_INFO_V1(tco_has_team_grant);
Datum
tco_has_team_grant(PG_FUNCTION_ARGS)
{
	TcoNames *teams = cached_teams(fcinfo);

	PG_RETURN_BOOL(teams != NULL && !PG_ARGISNULL(0) && has_team(teams, PG_GETARG_TEXT_PP(0)));
}

/*
 * The views that lead to a part of a query, as an array.  Each is followed by the owner of the view
 * or SECURITY DEFINER function that reads it, or by InvalidOid if the caller does.  Such a function
 * may return a cursor, which then runs outside it.
 */
static Const *
path_of_views(const PlannerInfo *root)
{
	ArrayBuildState *array = initArrayResult(OIDOID, CurrentMemoryContext, false);
	Oid definer = GetUserId() != GetOuterUserId() ? GetUserId() : InvalidOid;
	ListCell *cell;

	for (; root != NULL && root->parse != NULL; root = root->parent_root)
	{
		root->glob->dependsOnRole |= OidIsValid(definer);
		foreach (cell, tco_permission_checks(root->parse))
		{
			const TcoPermissionCheck *check = lfirst(cell);
			Oid owner = OidIsValid(check->checkAsUser) ? check->checkAsUser : definer;

			if (!(check->requiredPerms & ACL_SELECT) ||
				get_rel_relkind(check->relid) != RELKIND_VIEW)
				continue;
			accumArrayResult(array, ObjectIdGetDatum(check->relid), false, OIDOID,
							 CurrentMemoryContext);
			accumArrayResult(array, ObjectIdGetDatum(owner), false, OIDOID, CurrentMemoryContext);
		}
	}
	return makeConst(OIDARRAYOID, -1, InvalidOid, -1, makeArrayResult(array, CurrentMemoryContext),
					 false, false);
}

/*
 * Planner support for these functions.
 *
 * A team role may make a view of a report and grant it to a role that tco knows nothing of, which
 * would then see every team.  Only the planner knows of that view, so it passes on the path.
 * Estimates assume that the filter keeps every row, as it does for readers.
 */
PG_FUNCTION_INFO_V1(tco_team_support);
Datum
tco_team_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);

	if (IsA(request, SupportRequestSimplify))
	{
		SupportRequestSimplify *simplify = (SupportRequestSimplify *) request;
		FuncExpr *call = (FuncExpr *) copyObjectImpl(simplify->fcall);

		llast(call->args) = path_of_views(simplify->root);
		PG_RETURN_POINTER(call);
	}
	if (IsA(request, SupportRequestSelectivity))
	{
		((SupportRequestSelectivity *) request)->selectivity = 1;
		PG_RETURN_POINTER(request);
	}
	PG_RETURN_POINTER(NULL);
}
