/*
 * webhook.h
 *	  Posting alerts to a Slack-compatible webhook.
 */
#ifndef TCO_WEBHOOK_H
#define TCO_WEBHOOK_H

/* Slack takes one post a second. */
#define TCO_POST_PAUSE_MS 1000

extern bool tco_post_is_due(void);
extern void tco_post_alerts(void);

#endif /* TCO_WEBHOOK_H */
