/*
 * slack.h
 *	  Alerts as a message in Slack's format.
 */
#ifndef TCO_SLACK_H
#define TCO_SLACK_H

#include "nodes/pg_list.h"

/* The most alerts that one post spells out. */
#define TCO_SLACK_LINES 20

/* An alert is an array of UTF-8 text. */
enum
{
	TCO_ALERT_ID,
	TCO_ALERT_MESSAGE /* NULL if the alert is only counted */
};

extern char *tco_slack_post(const List *alerts);

#endif /* TCO_SLACK_H */
