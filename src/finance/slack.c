/*
 * slack.c
 *	  Alerts as a message in Slack's format.
 *
 * Anyone who can tag a resource or name a job can put text in an alert.  Slack links bare addresses
 * whatever a post asks, and servers that imitate it ignore its switches.  So the text itself is
 * changed: a zero-width space breaks up whatever could become a mention or a link.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/json.h"

#include "finance/slack.h"
#include "util/words.h"

#define ZERO_WIDTH_SPACE "\xE2\x80\x8B"

/* A full post then stays under the 16,383 characters that Mattermost takes. */
#define MAX_LINE_BYTES 700

/* Whether a character breaks the line, or changes the direction of the text after it. */
static bool
is_control(pg_wchar code)
{
	return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
		   (code >= 0x2066 && code <= 0x2069);
}

/* Whether a character and the next could be part of a mention or a link.  Numbers stay whole. */
static bool
needs_break(char mark, char next)
{
	if (next == '\0' || next == ' ')
		return false;
	if (mark == '.' || mark == ':')
		return !tco_is_digit(next);
	return mark == '@' || mark == '#' || mark == ']' || (mark == '/' && next == '/');
}

/* Add a line that shows as it is written. */
static void
append_line(StringInfo text, const char *line)
{
	int end = text->len + MAX_LINE_BYTES;

	for (int length; *line != '\0' && text->len < end; line += length)
	{
		length = pg_utf_mblen((const unsigned char *) line);
		if (*line == '&' || *line == '<' || *line == '>')
			appendStringInfoString(text, *line == '&' ? "&amp;" : *line == '<' ? "&lt;" : "&gt;");
		else if (is_control(utf8_to_unicode((const unsigned char *) line)))
			appendStringInfoChar(text, ' ');
		else
			appendBinaryStringInfo(text, line, length);
		if (needs_break(line[0], line[length]))
			appendStringInfoString(text, ZERO_WIDTH_SPACE);
	}
	appendStringInfoString(text, *line != '\0' ? "...\n" : "\n");
}

/* The JSON of a post, which has a line for each alert with a message and counts the others. */
char *
tco_slack_post(const List *alerts)
{
	StringInfoData text;
	StringInfoData json;
	int counted = 0;
	ListCell *cell;

	initStringInfo(&text);
	foreach (cell, alerts)
	{
		const char *message = ((char **) lfirst(cell))[TCO_ALERT_MESSAGE];

		if (message != NULL)
			append_line(&text, message);
		else
			counted++;
	}
	if (counted > 0)
		appendStringInfo(&text, "And %d more, which the view tco.alert lists.\n", counted);

	initStringInfo(&json);
	appendStringInfoString(&json, "{\"text\": ");
	escape_json(&json, pnstrdup(text.data, Max(text.len - 1, 0)));
	appendStringInfoString(&json, ", \"mrkdwn\": false, \"link_names\": false, "
								  "\"unfurl_links\": false, \"unfurl_media\": false}");
	return json.data;
}
