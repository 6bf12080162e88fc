/*
 * settings.h
 *	  Every tco.* setting.  Other roles may be able to read one, so none holds a secret.
 */
#ifndef TCO_SETTINGS_H
#define TCO_SETTINGS_H

extern char *tco_alert_webhook;
extern char *tco_database; /* NULL unless preloaded */
extern char *tco_duckdb;
extern char *tco_gcp_credentials;
extern char *tco_gcp_endpoint;
extern char *tco_gcp_metadata_host;
extern int tco_gcp_timeout_ms;
extern int tco_gcp_retry_delay_ms;
extern int tco_poll_seconds;
extern int tco_backfill_minutes;
extern int tco_sample_retention_minutes;

extern void tco_define_settings(void);

#endif /* TCO_SETTINGS_H */
