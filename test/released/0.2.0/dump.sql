SELECT 'CREATE ROLE buyer' WHERE to_regrole('buyer') IS NULL \gexec
SELECT 'CREATE ROLE operator' WHERE to_regrole('operator') IS NULL \gexec
SELECT 'CREATE ROLE reader' WHERE to_regrole('reader') IS NULL \gexec
SELECT 'CREATE ROLE speech' WHERE to_regrole('speech') IS NULL \gexec
--
-- PostgreSQL database dump
--


-- Dumped from database version 15.20 (Debian 15.20-0+deb12u1)
-- Dumped by pg_dump version 15.20 (Debian 15.20-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: tco; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA tco;


--
-- Name: tco; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS tco WITH SCHEMA tco;


--
-- Name: EXTENSION tco; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION tco IS 'cost of AI infrastructure: prices, amortization, TCO and breakeven';


SET default_tablespace = '';

--
-- Name: pinned; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pinned (
    price tco.price NOT NULL,
    catalog tco.price_catalog,
    CONSTRAINT pinned_price_check CHECK ((tco.amount(price) > (0)::numeric))
)
PARTITION BY HASH (price);


--
-- Name: own_report; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.own_report AS
 SELECT named_cluster.name,
    tco.per_gpu_hour(named_cluster.definition) AS per_gpu_hour,
    (pinned.price OPERATOR(tco.*) (2)::numeric) AS twice
   FROM public.pinned,
    tco.named_cluster;


SET default_table_access_method = heap;

--
-- Name: pinned_0; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pinned_0 (
    price tco.price NOT NULL,
    catalog tco.price_catalog,
    CONSTRAINT pinned_price_check CHECK ((tco.amount(price) > (0)::numeric))
);


--
-- Name: pinned_1; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.pinned_1 (
    price tco.price NOT NULL,
    catalog tco.price_catalog,
    CONSTRAINT pinned_price_check CHECK ((tco.amount(price) > (0)::numeric))
);


--
-- Name: pinned_0; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pinned ATTACH PARTITION public.pinned_0 FOR VALUES WITH (modulus 2, remainder 0);


--
-- Name: pinned_1; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pinned ATTACH PARTITION public.pinned_1 FOR VALUES WITH (modulus 2, remainder 1);


--
-- Data for Name: pinned_0; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pinned_0 (price, catalog) FROM stdin;
3.30 USD/hour	\N
4.40 USD/hour	\N
6.60 USD/hour	\N
8.80 USD/hour	\N
17.60 USD/hour	\N
18.70 USD/hour	\N
19.80 USD/hour	\N
20.90 USD/hour	\N
22.00 USD/hour	\N
\.


--
-- Data for Name: pinned_1; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.pinned_1 (price, catalog) FROM stdin;
1.10 USD/hour	[{"provider": "nimbus", "region": "*", "accelerator": "a100-80gb", "plan": "spot", "price": "0.89 EUR/chip-hour", "valid_from": "2026-03-14T00:00:00Z", "source": "price sheet"}, {"provider": "nimbus", "region": "zürich", "accelerator": "h100", "plan": "commit_1y", "price": "2.000684931507 EUR/chip-hour", "valid_from": "2026-03-14T00:00:00Z", "source": "price sheet"}, {"provider": "nimbus", "region": "zürich", "accelerator": "h100", "plan": "on_demand", "price": "2.99 EUR/chip-hour", "valid_from": "2026-03-04T00:00:00Z", "source": "price sheet"}, {"provider": "stratus", "region": "*", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "3.75 USD/chip-hour", "valid_from": "2026-01-20T00:00:00Z", "source": "price sheet"}]
2.20 USD/hour	\N
5.50 USD/hour	\N
7.70 USD/hour	\N
9.90 USD/hour	\N
11.00 USD/hour	\N
12.10 USD/hour	\N
13.20 USD/hour	\N
14.30 USD/hour	\N
15.40 USD/hour	\N
16.50 USD/hour	\N
\.


--
-- Data for Name: accelerator_rule; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.accelerator_rule (provider, phrase, accelerator, chips) FROM stdin;
*	house blend	h100	8
\.


--
-- Data for Name: anomaly_threshold; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.anomaly_threshold (team, currency, min_amount, min_change, min_team_share, min_deviations) FROM stdin;
speech	USD	500	0.3	0.02	5
\.


--
-- Data for Name: budget; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.budget (team, month, amount, currency) FROM stdin;
(all)	2026-03-01	50000	EUR
\.


--
-- Data for Name: cloud_cluster; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.cloud_cluster (name, provider, project, region, accelerator, plan, label, value) FROM stdin;
eks	aws	\N	\N	h100	on_demand	\N	\N
\.


--
-- Data for Name: cluster_use; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.cluster_use (cluster, hour, team, allocated_chip_hours, busy_chip_hours, down_chip_hours) FROM stdin;
hall-a	2026-03-04 10:00:00+00	Zürich	256	\N	0
hall-a	2026-03-04 10:00:00+00	\N	0	0	16
hall-b	2026-12-30 23:00:00+00	speech	7	1	0.5
hall-b	2026-12-30 22:00:00+00	speech	7	2	0.5
hall-b	2026-12-30 21:00:00+00	speech	7	3	0.5
hall-b	2026-12-30 20:00:00+00	speech	7	4	0.5
hall-b	2026-12-30 19:00:00+00	speech	7	5	0.5
hall-b	2026-12-30 18:00:00+00	speech	7	6	0.5
hall-b	2026-12-30 17:00:00+00	speech	7	0	0.5
hall-b	2026-12-30 16:00:00+00	speech	7	1	0.5
hall-b	2026-12-30 15:00:00+00	speech	7	2	0.5
hall-b	2026-12-30 14:00:00+00	speech	7	3	0.5
hall-b	2026-12-30 13:00:00+00	speech	7	4	0.5
hall-b	2026-12-30 12:00:00+00	speech	7	5	0.5
hall-b	2026-12-30 11:00:00+00	speech	7	6	0.5
hall-b	2026-12-30 10:00:00+00	speech	7	0	0.5
hall-b	2026-12-30 09:00:00+00	speech	7	1	0.5
hall-b	2026-12-30 08:00:00+00	speech	7	2	0.5
hall-b	2026-12-30 07:00:00+00	speech	7	3	0.5
hall-b	2026-12-30 06:00:00+00	speech	7	4	0.5
hall-b	2026-12-30 05:00:00+00	speech	7	5	0.5
hall-b	2026-12-30 04:00:00+00	speech	7	6	0.5
hall-b	2026-12-30 03:00:00+00	speech	7	0	0.5
hall-b	2026-12-30 02:00:00+00	speech	7	1	0.5
hall-b	2026-12-30 01:00:00+00	speech	7	2	0.5
hall-b	2026-12-30 00:00:00+00	speech	7	3	0.5
hall-b	2026-12-29 23:00:00+00	speech	7	4	0.5
hall-b	2026-12-29 22:00:00+00	speech	7	5	0.5
hall-b	2026-12-29 21:00:00+00	speech	7	6	0.5
hall-b	2026-12-29 20:00:00+00	speech	7	0	0.5
hall-b	2026-12-29 19:00:00+00	speech	7	1	0.5
hall-b	2026-12-29 18:00:00+00	speech	7	2	0.5
eks	2026-03-04 05:00:00+00	speech	4	3	0
block	2026-03-04 05:00:00+00	speech	6	3	0
hall-a	2026-03-04 10:00:00+00	search	1024	800.5	0
hall-a	2026-03-14 11:00:00+00	search	1000.25	900	0
hall-b	2026-03-14 11:00:00+00	search	64	60	0
\.


--
-- Data for Name: commitment; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.commitment (name, accelerator, region, chips, rate, starts_at, term, upfront, provider, bill_source) FROM stdin;
spare	tpu-v5e	us-central1	64	0.84 USD/chip-hour	2026-12-29 00:00:00+00	30 days	2000	gcp	\N
block	h100	*	8	2 EUR/chip-hour	2026-03-04 00:00:00+00	3 days	2000	nimbus	nimbus
\.


--
-- Data for Name: exchange_rate; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.exchange_rate (on_date, from_currency, to_currency, rate) FROM stdin;
2026-03-01	EUR	USD	1.15
\.


--
-- Data for Name: finding_snooze; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.finding_snooze (name, project, rule, ends_at, reason) FROM stdin;
quiet	*	*	infinity	kept warm
\.


--
-- Data for Name: finding_threshold; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.finding_threshold (project, idle_after, startup_grace, idle_duty_cycle, idle_tensorcore, long_running_after, temporary_after, temporary_words, underused_below, unused_above, look_back, down_after, unallocated_above) FROM stdin;
beta	1 day 02:00:00	\N	\N	\N	\N	\N	{tmp,"a b"}	\N	\N	\N	\N	\N
\.


--
-- Data for Name: gcp_scope; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.gcp_scope (scope) FROM stdin;
organizations/1
\.


--
-- Data for Name: job; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.job (cluster, job_id, submitted_at, started_at, ended_at, team, user_name, name, state, accelerator, chips, chips_by_accelerator, seen_at, alias) FROM stdin;
hall-a	7	2026-03-05 09:00:00+00	2026-03-05 09:10:00+00	2026-03-05 11:30:00+00	speech	u1	train	COMPLETED	h100	64	\N	2026-12-31 02:40:33.034366+00	\N
\.


--
-- Data for Name: job_period; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.job_period (cluster, from_time, to_time) FROM stdin;
hall-a	2026-03-05 09:00:00+00	2026-03-05 12:00:00+00
\.


--
-- Data for Name: manual_charge; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.manual_charge (source, provider, description, from_date, to_date, amount, currency, accelerator, chip_hours, tags) FROM stdin;
cirrus	Cirrus	GPU time	2026-03-04	2026-03-06	960	USD	h100	384	{"team": "speech"}
\.


--
-- Data for Name: named_cluster; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.named_cluster (name, definition, retired_on, pool) FROM stdin;
hall-b	{"capex": [{"life": "2 months", "amount": 250141.80}], "count": 8, "in_service": "2026-12-29", "accelerator": "h100", "utilization": 0.5}	2027-02-09	\N
hall-a	{"capex": [{"life": "4 years", "amount": 61000000.01, "method": "annuity", "annual_rate": 0.05}], "count": 2000, "power": {"pue": 1.3, "price": "0.08 USD/kWh", "watts_per_chip": 700}, "in_service": "2026-03-03", "accelerator": "h100", "utilization": 0.7}	2026-03-06	halls
\.


--
-- Data for Name: node_down; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.node_down (cluster, node, started_at, ended_at, state, reason, accelerator, chips, chips_by_accelerator, seen_at, source) FROM stdin;
hall-a	n1	2026-03-05 10:00:00+00	2026-03-05 11:00:00+00	DOWN	fan	h100	8	\N	2026-12-31 02:40:33.038018+00	\N
\.


--
-- Data for Name: offer; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.offer (catalog, provider, region, accelerator, plan, price, valid_from, valid_to, source) FROM stdin;
default	nimbus	*	a100-80gb	spot	0.89 EUR/chip-hour	2026-03-14 00:00:00+00	\N	price sheet
default	nimbus	Zürich	h100	commit_1y	2.000684931507 EUR/chip-hour	2026-03-14 00:00:00+00	\N	price sheet
default	nimbus	Zürich	h100	on_demand	2.99 EUR/chip-hour	2026-03-04 00:00:00+00	\N	price sheet
default	stratus	*	tpu-v5p	on_demand	3.75 USD/chip-hour	2026-01-20 00:00:00+00	\N	price sheet
Überschrift	acme	*	h100	on_demand	3.10 EUR/chip-hour	2026-01-01 00:00:00+00	\N	a\t"quote"\\
\.


--
-- Data for Name: showback_policy; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.showback_policy (idle, shared, currency) FROM stdin;
holder	apart	EUR
\.


--
-- Data for Name: source; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.source (name, kind, url, credentials, options, sync_interval, is_enabled) FROM stdin;
google_tpu	google_tpu	\N	\N	{}	\N	t
\.


--
-- Data for Name: team_rule; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.team_rule (priority, team, project, label, value, from_date, to_date, provider, source, service, shares) FROM stdin;
1	\N	\N	team	\N	\N	\N	\N	\N	\N	\N
2	\N	\N	\N	\N	\N	\N	azure	\N	\N	{"search": 0.3, "speech": 0.7}
\.


--
-- Data for Name: token_use; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.token_use (day, team, model, tokens, output_tokens, cluster, source) FROM stdin;
2026-03-05	speech	llama	5000000	\N	hall-a	dcgm
2026-03-04	speech	whisper	1000000	\N	\N	\N
\.


--
-- Data for Name: tpu_worker_map; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.tpu_worker_map (project, worker_id, name) FROM stdin;
alpha	404	retired
\.


--
-- Data for Name: alert; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.alert (alert_id, raised_at, kind, team, message, delivered_at) FROM stdin;
1	2026-12-31 02:40:33.935281+00	budget	\N	Budget exceeded for (all) in 2026-03: the cost is 132824.07 EUR, against 50000.00 EUR.	\N
2	2026-12-31 02:40:33.935281+00	commitment	\N	Commitment spare for 64 tpu-v5e chips ends on 2027-01-28.	\N
3	2026-12-31 02:40:33.935281+00	finding	\N	New finding (unused_commitment) for reservation held in alpha: 8 of 8 reserved chips of tpu-v6e are not in use. Acting would save 15768.00 USD a month.	\N
4	2026-12-31 02:40:33.935281+00	finding	(unowned)	New finding (idle) for tpu idle in alpha: no work for 10.7 h, with idle readings for 10.2 h of the last 10.2 h (instance).	\N
5	2026-12-31 02:40:33.935281+00	finding	\N	New finding (unused_commitment) for commitment spare: 555 of 683 committed chip-hours of tpu-v5e in us-central1 went unused in the last 24 h; they are owed anyway.	\N
6	2026-12-31 02:40:33.935281+00	health	\N	Error in report_health for exchange rate from USD to EUR: 11251.27 USD is left out of the converted figures, for lack of a rate on 3 days from 2026-12-29 to 2026-12-31.	\N
\.


--
-- Data for Name: announced_finding; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.announced_finding (subject, rule) FROM stdin;
4	idle
alpha/us-central1-a/held	unused_commitment
//spare	unused_commitment
\.


--
-- Data for Name: billing_delivery; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_delivery (load_id, key, version, written_at, series, period, is_undone, digest, origin) FROM stdin;
1	manifest	v1	2026-12-31 02:40:32.941915+00	focus	[2026-03-01,2026-04-01)	f	\N	\N
\.


--
-- Data for Name: billing_file; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_file (load_id, file_number, name, extra_names) FROM stdin;
1	1	test/data/focus.csv	{SkuPriceDetails,x_Operation}
2	1	test/data/azure_amortized.csv	{AdditionalInfo,ReservationId,ChargeType,PricingModel}
3	1	test/data/google.ndjson	{service,service.id,sku,project,location,usage,credits,invoice,cost_type,adjustment_info,adjustment_info.type}
4	1	large object 18592	{}
5	1	large object 18592	{}
6	1	large object 18592	{}
\.


--
-- Data for Name: billing_inbox; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_inbox (source, key, version, digest) FROM stdin;
acme	/srv/bills/march.csv	v1	digest
\.


--
-- Data for Name: billing_load; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_load (load_id, source, path, format, loaded_at, loaded_by, notes, removed_at) FROM stdin;
1	aws	test/data/focus.csv	focus	2026-12-31 02:40:32.924262+00	nobody	\N	\N
2	azure	test/data/azure_amortized.csv	azure_amortized	2026-12-31 02:40:32.942623+00	nobody	\N	\N
3	google	test/data/google.ndjson	gcp_export	2026-12-31 02:40:32.950392+00	nobody	\N	\N
4	nimbus	large object 18592	focus	2026-12-31 02:40:32.967491+00	nobody	BilledCost stands in for a missing EffectiveCost	\N
5	nimbus	large object 18592	focus	2026-12-31 02:40:32.978327+00	nobody	BilledCost stands in for a missing EffectiveCost; replaced 1 rows of load 4 for 2026-03	\N
6	nimbus again	large object 18592	focus	2026-12-31 02:40:33.001101+00	nobody	BilledCost stands in for a missing EffectiveCost	2026-12-31 02:40:33.018413+00
\.


--
-- Data for Name: billing_manifest; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_manifest (source, key, version, content) FROM stdin;
aws	manifest	v1	\\x7b7d
\.


--
-- Data for Name: billing_part; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_part (load_id, billing_month, provider, currency, rows, billed_cost, effective_cost, first_start, last_start, last_end, first_export, last_export, names_period, deleted_rows, pruned_rows) FROM stdin;
1	2026-03-01	acme cloud	USD	1	0.0000125	0.0000125	2026-03-20 00:00:00+00	2026-03-20 00:00:00+00	2026-03-21 00:00:00+00	\N	\N	t	0	0
1	2026-03-01	aws	USD	5	11408.46	1369.46	2026-03-01 00:00:00+00	2026-03-20 00:00:00+00	2026-04-01 00:00:00+00	\N	\N	t	0	0
2	2026-03-01	azure	EUR	4	196.85	1397.35	2026-03-04 00:00:00+00	2026-03-15 00:00:00+00	2026-03-16 00:00:00+00	\N	\N	t	0	0
3	2026-03-01	gcp	USD	6	1332.26	1332.26	2026-03-01 08:00:00+00	2026-03-14 10:00:00+00	2026-04-01 07:00:00+00	2026-03-04 15:10:00.25+00	2026-04-02 10:10:00.25+00	t	0	0
3	2026-04-01	gcp	USD	2	-4.8	-4.8	2026-03-04 10:00:00+00	2026-03-04 10:00:00+00	2026-03-04 11:00:00+00	2026-04-02 09:10:00.25+00	2026-04-02 09:10:00.25+00	t	0	0
5	2026-03-01	nimbus	EUR	1	12.34	12.34	2026-03-05 00:00:00+00	2026-03-05 00:00:00+00	2026-03-05 00:00:00+00	\N	\N	f	0	0
4	2026-03-01	nimbus	EUR	1	12.34	12.34	2026-03-05 00:00:00+00	2026-03-05 00:00:00+00	2026-03-05 00:00:00+00	\N	\N	f	1	0
6	2026-03-01	nimbus	EUR	1	12.34	12.34	2026-03-05 00:00:00+00	2026-03-05 00:00:00+00	2026-03-05 00:00:00+00	\N	\N	f	1	0
\.


--
-- Data for Name: billing_replaced_row; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_replaced_row (load_id, line, charge_period_start, charge_period_end, billing_period_start, billing_period_end, export_time, billing_month, file_number, shadowed, source, provider, billing_currency, billed_cost, effective_cost, credits, accelerator, accelerator_charge, plan, chip_hours, region_id, sub_account_id, charge_category, tags, list_cost, contracted_cost, list_unit_price, contracted_unit_price, pricing_quantity, pricing_unit, consumed_quantity, consumed_unit, pricing_category, charge_class, charge_description, charge_frequency, billing_account_id, billing_account_name, sub_account_name, invoice_id, invoice_issuer_name, provider_name, publisher_name, service_category, service_name, sku_id, sku_price_id, sku_meter, instance_type, region_name, availability_zone, resource_id, resource_name, resource_type, commitment_discount_id, commitment_discount_name, commitment_discount_type, commitment_discount_category, commitment_discount_status, capacity_reservation_status, extra_values, row_number, summed_rows, covered_share, spend_credit, moved_cost, replaced_by) FROM stdin;
4	2	2026-03-05 00:00:00+00	\N	\N	\N	\N	2026-03-01	1	f	nimbus	nimbus	EUR	12.34	12.34	\N	\N	\N	\N	\N	\N	\N	\N	{}	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	Z9000 GPU time	\N	\N	\N	\N	\N	\N	Nimbus	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	\N	\N	\N	\N	5
\.


--
-- Data for Name: billing_row; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_row (load_id, line, charge_period_start, charge_period_end, billing_period_start, billing_period_end, export_time, billing_month, file_number, shadowed, source, provider, billing_currency, billed_cost, effective_cost, credits, accelerator, accelerator_charge, plan, chip_hours, region_id, sub_account_id, charge_category, tags, list_cost, contracted_cost, list_unit_price, contracted_unit_price, pricing_quantity, pricing_unit, consumed_quantity, consumed_unit, pricing_category, charge_class, charge_description, charge_frequency, billing_account_id, billing_account_name, sub_account_name, invoice_id, invoice_issuer_name, provider_name, publisher_name, service_category, service_name, sku_id, sku_price_id, sku_meter, instance_type, region_name, availability_zone, resource_id, resource_name, resource_type, commitment_discount_id, commitment_discount_name, commitment_discount_type, commitment_discount_category, commitment_discount_status, capacity_reservation_status, extra_values, row_number, summed_rows, covered_share, spend_credit, moved_cost) FROM stdin;
1	5	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	aws	USD	10100	0	\N	a100-40gb	commitment	commit_1y	\N	us-east-1	001234567890	Purchase	{}	\N	\N	\N	\N	1	Units	\N	\N	Standard	\N	Reserved p4d.24xlarge for 1 year	\N	\N	\N	Zürich lab	\N	\N	AWS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	4	\N	\N	\N	\N
1	2	2026-03-04 00:00:00+00	2026-03-05 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	aws	USD	1320.96	1320.96	\N	h100	usage	on_demand	192	us-east-1	001234567890	Usage	{"spot": "false", "team": "vision"}	\N	\N	\N	\N	24	Hours	\N	\N	Standard	\N	$55.04 per On Demand Linux p5.48xlarge Instance Hour	\N	\N	\N	Zürich lab	\N	\N	AWS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,RunInstances}	1	\N	\N	\N	\N
1	3	2026-03-14 08:00:00+00	2026-03-14 09:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	aws	USD	0	30.5	\N	a100-40gb	usage	committed	8	us-east-1	001234567890	Usage	{"team": "speech"}	\N	\N	\N	\N	1	Hours	\N	\N	Committed	\N	Covered compute	\N	\N	\N	Zürich lab	\N	\N	AWS	\N	\N	\N	\N	\N	\N	p4d.24xlarge	\N	\N	\N	\N	\N	\N	\N	\N	\N	Used	\N	{"{\\"InstanceType\\": \\"p4d.24xlarge\\"}",RunInstances}	2	\N	\N	\N	\N
1	4	2026-03-14 09:00:00+00	2026-03-14 10:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	aws	USD	0	30.5	\N	a100-40gb	commitment	committed	\N	us-east-1	001234567890	Usage	{}	\N	\N	\N	\N	1	Hours	\N	\N	Committed	\N	Covered compute	\N	\N	\N	Zürich lab	\N	\N	AWS	\N	\N	\N	\N	\N	\N	p4d.24xlarge	\N	\N	\N	\N	\N	\N	\N	\N	\N	Unused	\N	{"{\\"InstanceType\\": \\"p4d.24xlarge\\"}"}	3	\N	\N	\N	\N
1	6	2026-03-20 00:00:00+00	2026-03-21 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	aws	USD	-12.5	-12.5	\N	\N	\N	\N	\N	\N	001234567890	Credit	{}	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	Goodwill, as agreed	\N	\N	\N	Zürich lab	\N	\N	AWS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	5	\N	\N	\N	\N
1	7	2026-03-20 00:00:00+00	2026-03-21 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	acme cloud	USD	0.0000125	0.0000125	\N	\N	\N	\N	\N	\N	42	Usage	{}	\N	\N	\N	\N	25	Requests	\N	\N	Standard	\N	Total requests	\N	\N	\N	Web	\N	\N	Acme Cloud	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,Get}	6	\N	\N	\N	\N
2	2	2026-03-04 00:00:00+00	2026-03-05 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	azure	azure	EUR	196.64	196.64	\N	h100	usage	on_demand	16	eastus	sub-1	Usage	{"env": "prod", "team": "vision"}	\N	\N	\N	\N	0.2	10 Hours	\N	\N	Standard	\N	\N	\N	\N	\N	\N	\N	\N	Microsoft	\N	\N	Virtual Machines	\N	\N	ND96isrH100v5	\N	EastUS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,NULL,Usage,OnDemand}	1	\N	\N	\N	\N
2	3	2026-03-14 00:00:00+00	2026-03-15 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	azure	azure	EUR	0	400.5	\N	a100-40gb	usage	committed	192	eastus	sub-1	Usage	{}	\N	\N	\N	\N	24	1 Hour	\N	\N	Committed	\N	\N	\N	\N	\N	\N	\N	\N	Microsoft	\N	\N	Virtual Machines	\N	\N	Compute hours	Standard_ND96asr_v4	EastUS	\N	\N	\N	\N	r-1	\N	Reservation	Usage	Used	\N	{"{\\"ServiceType\\":\\"Standard_ND96asr_v4\\"}",r-1,Usage,Reservation}	2	\N	\N	\N	\N
2	5	2026-03-14 00:00:00+00	2026-03-15 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	azure	azure	EUR	0.21	0.21	\N	\N	\N	\N	\N	eastus	sub-1	Usage	{}	\N	\N	\N	\N	10	1 GB/Month	\N	\N	Standard	\N	\N	\N	\N	\N	\N	\N	\N	Microsoft	\N	\N	Storage	\N	\N	Hot LRS Data Stored	\N	EastUS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,NULL,Usage,OnDemand}	4	\N	\N	\N	\N
2	4	2026-03-15 00:00:00+00	2026-03-16 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	azure	azure	EUR	0	800	\N	a100-40gb	commitment	committed	\N	eastus	sub-1	Usage	{}	\N	\N	\N	\N	48	1 Hour	\N	\N	Committed	\N	\N	\N	\N	\N	\N	\N	\N	Microsoft	\N	\N	Virtual Machines	\N	\N	ND96asr v4	\N	EastUS	\N	\N	\N	\N	r-1	\N	Reservation	Usage	Unused	\N	{NULL,r-1,UnusedReservation,Reservation}	3	\N	\N	\N	\N
3	8	2026-03-01 08:00:00+00	2026-04-01 07:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-04-02 10:10:00.25+00	2026-03-01	1	f	google	gcp	USD	1234.5	1234.5	\N	\N	\N	\N	\N	\N	\N	Tax	{}	\N	1234.5	\N	\N	1	hour	\N	\N	\N	\N	Sales tax	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,tax}	8	\N	\N	\N	\N
3	1	2026-03-04 10:00:00+00	2026-03-04 11:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-04 15:10:00.25+00	2026-03-01	1	f	google	gcp	USD	9.6	9.6	\N	tpu-v5e	usage	on_demand	8	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod"}	\N	9.6	\N	\N	8	hour	\N	\N	Standard	\N	TpuV5e running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,regular}	1	\N	\N	\N	\N
3	2	2026-03-04 10:00:00+00	2026-03-04 11:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-04 15:10:00.25+00	2026-03-01	1	f	google	gcp	USD	9.6	9.6	\N	tpu-v5e	usage	on_demand	8	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod"}	\N	9.6	\N	\N	8	hour	\N	\N	Standard	\N	TpuV5e running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,regular}	2	\N	\N	\N	\N
3	6	2026-03-04 10:00:00+00	2026-03-04 11:00:00+00	2026-04-01 00:00:00+00	2026-05-01 00:00:00+00	2026-04-02 09:10:00.25+00	2026-04-01	1	f	google	gcp	USD	-9.6	-9.6	\N	tpu-v5e	usage	on_demand	-8	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod"}	\N	-9.6	\N	\N	-8	hour	\N	\N	Standard	Correction	TpuV5e running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,adjustment,NULL,USAGE_CORRECTION}	6	\N	\N	\N	\N
3	7	2026-03-04 10:00:00+00	2026-03-04 11:00:00+00	2026-04-01 00:00:00+00	2026-05-01 00:00:00+00	2026-04-02 09:10:00.25+00	2026-04-01	1	f	google	gcp	USD	4.8	4.8	\N	tpu-v5e	usage	on_demand	4	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod"}	\N	4.8	\N	\N	4	hour	\N	\N	Standard	Correction	TpuV5e running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,adjustment,NULL,USAGE_CORRECTION}	7	\N	\N	\N	\N
3	3	2026-03-14 10:00:00+00	2026-03-14 11:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-14 15:10:00.25+00	2026-03-01	1	f	google	gcp	USD	70.00	70.00	-8.40	h100	usage	on_demand	8	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod"}	\N	78.4	\N	\N	8	hour	\N	\N	Standard	\N	Nvidia H100 80GB GPU running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,"[{\\"name\\":\\"Partner's discount\\",\\"amount\\":-7.84,\\"type\\":\\"DISCOUNT\\"},{\\"name\\":\\"Trial\\",\\"amount\\":-0.56,\\"type\\":\\"PROMOTION\\"}]",NULL,regular}	3	\N	\N	\N	\N
3	4	2026-03-14 10:00:00+00	2026-03-14 11:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-14 15:10:00.25+00	2026-03-01	1	f	google	gcp	USD	5.2	5.2	\N	h100	host	on_demand	0	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod", "compute.googleapis.com/machine_spec": "a3-highgpu-8g"}	\N	5.2	\N	\N	208	hour	\N	\N	Standard	\N	A3 Instance Core running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	a3-highgpu-8g	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,regular}	4	\N	\N	\N	\N
3	5	2026-03-14 10:00:00+00	2026-03-14 11:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-14 16:10:00.25+00	2026-03-01	1	f	google	gcp	USD	3.36	3.36	\N	tpu-v5e	commitment	commit_1y	\N	us-central1	ml-prod	Purchase	{"team": "vision", "project:env": "prod"}	\N	3.36	\N	\N	4	hour	\N	\N	\N	\N	Commitment v1: TpuV5e running in Americas for 1 Year	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,regular}	5	\N	\N	\N	\N
5	2	2026-03-05 00:00:00+00	\N	\N	\N	\N	2026-03-01	1	f	nimbus	nimbus	EUR	12.34	12.34	\N	\N	\N	\N	\N	\N	\N	\N	{}	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	Z9000 GPU time	\N	\N	\N	\N	\N	\N	Nimbus	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	1	\N	\N	\N	\N
\.


--
-- Data for Name: billing_source; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_source (source, changed_at) FROM stdin;
aws	2026-12-31 02:40:32.924262+00
azure	2026-12-31 02:40:32.942623+00
google	2026-12-31 02:40:32.950392+00
nimbus	2026-12-31 02:40:32.978327+00
nimbus again	2026-12-31 02:40:33.018413+00
\.


--
-- Data for Name: billing_undo; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_undo (load_id, rows) FROM stdin;
1	0
2	0
3	0
4	0
5	1
6	0
\.


--
-- Data for Name: billing_warning; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_warning (load_id, billing_month, problem, fix, other_load, other_month) FROM stdin;
6	2026-03-01	load 6 repeats the bill of source "nimbus" for 2026-03, so both count: 12.34 EUR here, and 12.34 EUR in load 5	Call tco.undo_load(6), and load each bill under one source only.	5	\N
\.


--
-- Data for Name: changed_day; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.changed_day (origin, day, version) FROM stdin;
billing	2026-03-04	952bef55-9ea7-879d-1e88-f13f6ce84270
\.


--
-- Data for Name: closed_entry; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.closed_entry (month, for_month, team, direct_cost, idle_cost, shared_cost, cost, currency, unpriced_chip_hours, unsized_hours, policy, reporting_cost, reporting_currency, unconverted_cost, is_reallocation) FROM stdin;
2026-03-01	2026-03-01	search	120.21	240.00	0.00	360.21	EUR	0	0	idle: holder, shared: apart	360.21	EUR	0.00	f
2026-03-01	2026-03-01	(unowned)	764.34	0.00	0.00	764.34	EUR	0	0	idle: holder, shared: apart	764.34	EUR	0.00	f
2026-03-01	2026-03-01	Zürich	254.65	0.00	0.00	254.65	USD	0	0	idle: holder, shared: apart	221.44	EUR	0.00	f
2026-03-01	2026-03-01	vision	2151.81	222.33	0.00	2374.14	USD	0	0	idle: holder, shared: apart	2064.47	EUR	0.00	f
2026-03-01	2026-03-01	speech	1146.73	23.15	0.00	1169.88	USD	0	0	idle: holder, shared: apart	1017.28	EUR	0.00	f
2026-03-01	2026-03-01	(unowned)	139669.91	0.00	0.00	139669.91	USD	0	0	idle: holder, shared: apart	121452.10	EUR	0.00	f
2026-03-01	2026-03-01	speech	286.50	566.00	0.00	852.50	EUR	0	0	idle: holder, shared: apart	852.50	EUR	0.00	f
2026-03-01	2026-03-01	(idle)	\N	\N	\N	\N	\N	999.75	0	idle: holder, shared: apart	\N	EUR	\N	f
2026-03-01	2026-03-01	(idle)	0.00	6774.76	0.00	6774.76	USD	0	0	idle: holder, shared: apart	5891.09	EUR	0.00	f
2026-03-01	2026-03-01	vision	\N	\N	\N	\N	\N	1008.25	0	idle: holder, shared: apart	\N	EUR	\N	f
2026-03-01	2026-03-01	vision	196.64	0.00	0.00	196.64	EUR	0	0	idle: holder, shared: apart	196.64	EUR	0.00	f
2026-03-01	2026-03-01	(idle)	0.00	4.00	0.00	4.00	EUR	0	0	idle: holder, shared: apart	4.00	EUR	0.00	f
\.


--
-- Data for Name: closed_month; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.closed_month (month, closed_at, closed_by, idle, shared, catalog, clusters, commitments, team_rules, cloud_clusters, reporting_currency) FROM stdin;
2026-03-01	2026-12-31 02:40:33.507892+00	nobody	holder	apart	[{"provider": "aws", "region": "us-east-1", "accelerator": "a100-40gb", "plan": "on_demand", "price": "2.744705 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p4d.24xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-1", "accelerator": "a100-80gb", "plan": "on_demand", "price": "3.430881 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p4de.24xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-1", "accelerator": "a10g", "plan": "on_demand", "price": "1.006 USD/chip-hour", "source": "a third party's reading of the AWS Price List, g5.xlarge, as of 2026-09-24"}, {"provider": "aws", "region": "us-east-1", "accelerator": "b200", "plan": "on_demand", "price": "14.2416 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p6-b200.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-1", "accelerator": "b300", "plan": "on_demand", "price": "17.802 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p6-b300.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-1", "accelerator": "h100", "plan": "on_demand", "price": "6.88 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p5.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-1", "accelerator": "h200", "plan": "on_demand", "price": "7.912 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p5en.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-1", "accelerator": "inferentia1", "plan": "on_demand", "price": "0.228 USD/chip-hour", "source": "a third party's reading of the AWS Price List, inf1.xlarge, as of 2026-09-24"}, {"provider": "aws", "region": "us-east-1", "accelerator": "inferentia2", "plan": "on_demand", "price": "0.7582 USD/chip-hour", "source": "a third party's reading of the AWS Price List, inf2.xlarge, as of 2026-09-24"}, {"provider": "aws", "region": "us-east-1", "accelerator": "l4", "plan": "on_demand", "price": "0.8048 USD/chip-hour", "source": "a third party's reading of the AWS Price List, g6.xlarge, as of 2026-09-24"}, {"provider": "aws", "region": "us-east-1", "accelerator": "l40s", "plan": "on_demand", "price": "1.861 USD/chip-hour", "source": "a third party's reading of the AWS Price List, g6e.xlarge, as of 2026-09-24"}, {"provider": "aws", "region": "us-east-1", "accelerator": "rtx-pro-6000", "plan": "on_demand", "price": "3.36312 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, g7e.2xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-1", "accelerator": "t4", "plan": "on_demand", "price": "0.526 USD/chip-hour", "source": "a third party's reading of the AWS Price List, g4dn.xlarge, as of 2026-09-24"}, {"provider": "aws", "region": "us-east-1", "accelerator": "trainium1", "plan": "on_demand", "price": "1.34375 USD/chip-hour", "source": "a third party's reading of the AWS Price List, trn1.2xlarge, as of 2026-09-24"}, {"provider": "aws", "region": "us-east-1", "accelerator": "v100", "plan": "on_demand", "price": "3.06 USD/chip-hour", "source": "a third party's reading of the AWS Price List, p3.2xlarge, as of 2026-09-24"}, {"provider": "aws", "region": "us-east-2", "accelerator": "a100-40gb", "plan": "on_demand", "price": "2.744705 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p4d.24xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-2", "accelerator": "b200", "plan": "on_demand", "price": "14.2416 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p6-b200.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-2", "accelerator": "h100", "plan": "on_demand", "price": "6.88 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p5.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-2", "accelerator": "h200", "plan": "on_demand", "price": "7.912 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p5en.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-east-2", "accelerator": "rtx-pro-6000", "plan": "on_demand", "price": "3.36312 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, g7e.2xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-west-2", "accelerator": "a100-40gb", "plan": "on_demand", "price": "2.744705 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p4d.24xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-west-2", "accelerator": "a100-80gb", "plan": "on_demand", "price": "3.430881 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p4de.24xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-west-2", "accelerator": "b200", "plan": "on_demand", "price": "14.2416 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p6-b200.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-west-2", "accelerator": "b300", "plan": "on_demand", "price": "17.802 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p6-b300.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-west-2", "accelerator": "h100", "plan": "on_demand", "price": "6.88 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p5.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-west-2", "accelerator": "h200", "plan": "on_demand", "price": "7.912 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, p5en.48xlarge, as of 2026-09-19"}, {"provider": "aws", "region": "us-west-2", "accelerator": "rtx-pro-6000", "plan": "on_demand", "price": "3.36312 USD/chip-hour", "source": "AWS's price sheet as reported in callgideon/model-inference, g7e.2xlarge, as of 2026-09-19"}, {"provider": "azure", "region": "eastus", "accelerator": "a100-40gb", "plan": "on_demand", "price": "3.399625 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_ND96asr_v4, as of 2026-08-17"}, {"provider": "azure", "region": "eastus", "accelerator": "a100-80gb", "plan": "on_demand", "price": "4.09625 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_ND96amsr_A100_v4, as of 2026-09-27"}, {"provider": "azure", "region": "eastus", "accelerator": "a100-80gb-pcie", "plan": "on_demand", "price": "3.673 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_NC24ads_A100_v4, as of 2026-09-17"}, {"provider": "azure", "region": "eastus", "accelerator": "gb200", "plan": "on_demand", "price": "27.04 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_ND128isr_NDR_GB200_v6, as of 2026-10-04"}, {"provider": "azure", "region": "eastus", "accelerator": "h100", "plan": "on_demand", "price": "12.29 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_ND96isr_H100_v5, as of 2026-10-04"}, {"provider": "azure", "region": "eastus", "accelerator": "h100-nvl", "plan": "on_demand", "price": "6.98 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_NC40ads_H100_v5, as of 2026-09-17"}, {"provider": "azure", "region": "eastus", "accelerator": "t4", "plan": "on_demand", "price": "0.526 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_NC4as_T4_v3, as of 2026-09-17"}, {"provider": "azure", "region": "eastus2", "accelerator": "h100", "plan": "on_demand", "price": "12.29 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_ND96isr_H100_v5, as of 2026-10-04"}, {"provider": "azure", "region": "eastus2", "accelerator": "h200", "plan": "on_demand", "price": "10.60 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_ND96isr_H200_v5, as of 2026-10-04"}, {"provider": "azure", "region": "eastus2", "accelerator": "mi300x", "plan": "on_demand", "price": "6.00 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_ND96isr_MI300X_v5, as of 2026-10-04"}, {"provider": "azure", "region": "southcentralus", "accelerator": "h100", "plan": "on_demand", "price": "14.746 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_ND96isr_H100_v5, as of 2026-10-04"}, {"provider": "azure", "region": "westus3", "accelerator": "h100", "plan": "on_demand", "price": "12.29 USD/chip-hour", "source": "a third party's reading of the Azure Retail Prices API, Standard_ND96isr_H100_v5, as of 2026-10-04"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "h100", "plan": "on_demand", "price": "12.712656 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "h100", "plan": "spot", "price": "3.677502 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "l4", "plan": "on_demand", "price": "0.81844 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "l4", "plan": "spot", "price": "0.31874 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v2", "plan": "commit_1y", "price": "0.82215 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v2", "plan": "commit_3y", "price": "0.58725 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v2", "plan": "on_demand", "price": "1.305 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v2", "plan": "spot", "price": "0.3915 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.38948 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.555792 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "a100-40gb", "plan": "spot", "price": "1.64432 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "h100", "plan": "spot", "price": "4.548076 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "h100-mega", "plan": "spot", "price": "2.830176 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "l4", "plan": "on_demand", "price": "0.90771 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "l4", "plan": "spot", "price": "0.45062 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.54104 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.362865 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "calendar", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "commit_1y", "price": "2.27 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "commit_3y", "price": "1.46 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "flex_start", "price": "1.35 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "3.24 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "spot", "price": "1.040228 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast3", "accelerator": "a100-40gb", "plan": "spot", "price": "1.58286 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast3", "accelerator": "l4", "plan": "on_demand", "price": "0.90771 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast3", "accelerator": "l4", "plan": "spot", "price": "0.19204 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "h100", "plan": "on_demand", "price": "11.418218 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "h100", "plan": "spot", "price": "3.016434 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "l4", "plan": "on_demand", "price": "0.73578 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "l4", "plan": "spot", "price": "0.2932 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "3.24 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "tpu-v6e", "plan": "spot", "price": "1.539 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south2", "accelerator": "h100", "plan": "on_demand", "price": "13.18695 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south2", "accelerator": "h100", "plan": "spot", "price": "3.16626 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south2", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.44132 USD/chip-hour", "source": "a third party's reading of the Cloud Billing Catalog, as of 2026-06-14"}, {"provider": "gcp", "region": "asia-south2", "accelerator": "tpu-v5p", "plan": "calendar", "price": "2.94 USD/chip-hour", "source": "a third party's reading of the Cloud Billing Catalog, as of 2026-06-14"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "a100-40gb", "plan": "spot", "price": "2.00612 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "a100-80gb", "plan": "on_demand", "price": "6.20248 USD/chip-hour", "source": "SkyPilot catalog, a2-ultragpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "a100-80gb", "plan": "spot", "price": "2.78364 USD/chip-hour", "source": "SkyPilot catalog, a2-ultragpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "h100", "plan": "spot", "price": "3.918484 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "h100-mega", "plan": "spot", "price": "4.116084 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "l4", "plan": "on_demand", "price": "0.87202 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "l4", "plan": "spot", "price": "0.37324 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "1.092 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.702 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.56 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.78 USD/chip-hour", "source": "a third party's reading of the Cloud Billing Catalog, as of 2026-06-14"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.97 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v6e", "plan": "spot", "price": "0.3103 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "australia-southeast1", "accelerator": "h100", "plan": "spot", "price": "3.85437 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "australia-southeast1", "accelerator": "h100-mega", "plan": "on_demand", "price": "14.408475 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "australia-southeast1", "accelerator": "h100-mega", "plan": "spot", "price": "3.28337 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-north1", "accelerator": "h100", "plan": "on_demand", "price": "12.089039 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-north1", "accelerator": "h100", "plan": "spot", "price": "1.345202 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-north1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.32132 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-north1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.66066 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "h100", "plan": "on_demand", "price": "12.089039 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "h100", "plan": "spot", "price": "3.048124 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "h100-mega", "plan": "spot", "price": "3.199524 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "l4", "plan": "on_demand", "price": "0.77829 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "l4", "plan": "spot", "price": "0.29356 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.924924 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.594594 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.32132 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.528528 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.459455 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5p", "plan": "spot", "price": "1.783782 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "l4", "plan": "on_demand", "price": "0.80479 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "l4", "plan": "spot", "price": "0.39086 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v6e", "plan": "capacity_optimized", "price": "3.24 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v7x", "plan": "calendar", "price": "8.40 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v7x", "plan": "commit_1y", "price": "9.24 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v7x", "plan": "commit_3y", "price": "5.94 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v7x", "plan": "flex_start", "price": "6.00 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v7x", "plan": "on_demand", "price": "13.20 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "h100", "plan": "on_demand", "price": "12.955289 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "h100", "plan": "spot", "price": "3.267208 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "h100-mega", "plan": "spot", "price": "2.549308 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "l4", "plan": "on_demand", "price": "0.83385 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "l4", "plan": "spot", "price": "0.41626 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.416 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.333421 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "a100-40gb", "plan": "spot", "price": "1.48734 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "h100", "plan": "on_demand", "price": "13.977149 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "h100", "plan": "spot", "price": "3.523186 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "h100-mega", "plan": "on_demand", "price": "14.689192 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "h100-mega", "plan": "spot", "price": "3.704286 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "l4", "plan": "on_demand", "price": "0.74233 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "l4", "plan": "spot", "price": "0.34023 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2", "plan": "commit_1y", "price": "0.779625 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2", "plan": "commit_3y", "price": "0.556875 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2", "plan": "on_demand", "price": "1.2375 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2", "plan": "spot", "price": "0.315562 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2-pod", "plan": "commit_1y", "price": "0.945 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2-pod", "plan": "commit_3y", "price": "0.675 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2-pod", "plan": "on_demand", "price": "1.50 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2-pod", "plan": "spot", "price": "0.3825 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3", "plan": "commit_1y", "price": "1.386 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3", "plan": "commit_3y", "price": "0.99 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3", "plan": "on_demand", "price": "2.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3", "plan": "spot", "price": "0.561 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3-pod", "plan": "commit_1y", "price": "1.26 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3-pod", "plan": "commit_3y", "price": "0.90 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3-pod", "plan": "on_demand", "price": "2.00 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3-pod", "plan": "spot", "price": "0.66 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "1.092 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.702 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.56 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.490594 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5p", "plan": "commit_3y", "price": "1.911 USD/chip-hour", "source": "a third party's reading of the Cloud Billing Catalog, as of 2026-06-14"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.2525 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5p", "plan": "spot", "price": "1.34849 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "calendar", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "commit_1y", "price": "2.08 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "commit_3y", "price": "1.34 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "flex_start", "price": "1.35 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.97 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "spot", "price": "1.782 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "europe-west6", "accelerator": "l4", "plan": "on_demand", "price": "0.97575 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west6", "accelerator": "l4", "plan": "spot", "price": "0.31247 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west9", "accelerator": "h100", "plan": "on_demand", "price": "12.735709 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west9", "accelerator": "h100", "plan": "spot", "price": "3.420464 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "me-central2", "accelerator": "l4", "plan": "on_demand", "price": "1.13093 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "me-central2", "accelerator": "l4", "plan": "spot", "price": "0.47585 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "me-west1", "accelerator": "a100-40gb", "plan": "on_demand", "price": "4.04072 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "me-west1", "accelerator": "a100-40gb", "plan": "spot", "price": "1.60913 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast1", "accelerator": "l4", "plan": "on_demand", "price": "0.77829 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast1", "accelerator": "l4", "plan": "spot", "price": "0.34898 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.32132 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.311128 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast2", "accelerator": "l4", "plan": "on_demand", "price": "0.77829 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast2", "accelerator": "l4", "plan": "spot", "price": "0.32743 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "southamerica-east1", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "6.430995 USD/chip-hour", "source": "a third party's reading of the Cloud Billing Catalog, as of 2026-06-14"}, {"provider": "gcp", "region": "southamerica-west1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.716 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "southamerica-west1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.404061 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "southamerica-west1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-40gb", "plan": "commit_1y", "price": "2.314 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a2-highgpu-1g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-40gb", "plan": "commit_3y", "price": "1.286 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a2-highgpu-1g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-40gb", "plan": "flex_start", "price": "2.00 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a2-highgpu-1g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-40gb", "plan": "on_demand", "price": "3.67339 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-40gb", "plan": "spot", "price": "1.80385 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-40gb", "plan": "spot", "price": "2.204 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "Google's price page as reported in callgideon/model-inference, a2-highgpu-1g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-80gb", "plan": "commit_1y", "price": "4.19969 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a2-ultragpu-1g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-80gb", "plan": "commit_3y", "price": "3.499998 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a2-ultragpu-1g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-80gb", "plan": "flex_start", "price": "2.40 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a2-ultragpu-1g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-80gb", "plan": "on_demand", "price": "5.068798 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a2-ultragpu-1g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-80gb", "plan": "spot", "price": "3.041238 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a2-ultragpu-1g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "b200", "plan": "calendar", "price": "11.2775 USD/chip-hour", "source": "a third party's reading of Google's price page, a4-highgpu-8g, as of 2026-10-04"}, {"provider": "gcp", "region": "us-central1", "accelerator": "b200", "plan": "commit_1y", "price": "11.1159 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a4-highgpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "b200", "plan": "commit_3y", "price": "7.0884 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a4-highgpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "b200", "plan": "flex_start", "price": "8.055 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a4-highgpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "b200", "plan": "spot", "price": "4.9542 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a4-highgpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100", "plan": "calendar", "price": "5.20 USD/chip-hour", "source": "a third party's reading of Google's price page, a3-highgpu-8g, as of 2026-10-04"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100", "plan": "commit_1y", "price": "7.672959 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a3-highgpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100", "plan": "commit_3y", "price": "4.858048 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a3-highgpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100", "plan": "flex_start", "price": "4.79 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a3-highgpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100", "plan": "on_demand", "price": "11.06125 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a3-highgpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100", "plan": "spot", "price": "3.873696 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100", "plan": "spot", "price": "6.620287 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "Google's price page as reported in callgideon/model-inference, a3-highgpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100-mega", "plan": "calendar", "price": "5.50 USD/chip-hour", "source": "a third party's reading of Google's price page, a3-megagpu-8g, as of 2026-10-04"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100-mega", "plan": "commit_1y", "price": "8.02582 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a3-megagpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100-mega", "plan": "commit_3y", "price": "5.081263 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a3-megagpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100-mega", "plan": "flex_start", "price": "5.04 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a3-megagpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100-mega", "plan": "on_demand", "price": "11.526784 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100-mega", "plan": "on_demand", "price": "11.675089 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "Google's price page as reported in callgideon/model-inference, a3-megagpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100-mega", "plan": "spot", "price": "4.067096 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100-mega", "plan": "spot", "price": "6.986811 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "Google's price page as reported in callgideon/model-inference, a3-megagpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h200", "plan": "calendar", "price": "7.42 USD/chip-hour", "source": "a third party's reading of Google's price page, a3-ultragpu-8g, as of 2026-10-04"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h200", "plan": "commit_1y", "price": "7.308992 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a3-ultragpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h200", "plan": "commit_3y", "price": "4.651053 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a3-ultragpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h200", "plan": "flex_start", "price": "5.30 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, a3-ultragpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h200", "plan": "on_demand", "price": "10.84499 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h200", "plan": "on_demand", "price": "10.600864 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "Google's price page as reported in callgideon/model-inference, a3-ultragpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h200", "plan": "spot", "price": "5.196916 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h200", "plan": "spot", "price": "6.359306 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "Google's price page as reported in callgideon/model-inference, a3-ultragpu-8g, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "l4", "plan": "on_demand", "price": "0.70683 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "l4", "plan": "spot", "price": "0.28184 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "rtx-pro-6000", "plan": "commit_1y", "price": "3.105 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, g4-standard-48, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "rtx-pro-6000", "plan": "commit_3y", "price": "1.97945 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, g4-standard-48, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "rtx-pro-6000", "plan": "flex_start", "price": "2.25 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, g4-standard-48, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "rtx-pro-6000", "plan": "on_demand", "price": "4.49993 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, g4-standard-48, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "rtx-pro-6000", "plan": "spot", "price": "1.7429 USD/chip-hour", "source": "Google's price page as reported in callgideon/model-inference, g4-standard-48, as of 2026-09-19"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2", "plan": "on_demand", "price": "1.125 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2", "plan": "spot", "price": "0.3375 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2-pod", "plan": "commit_1y", "price": "0.945 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2-pod", "plan": "commit_3y", "price": "0.675 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2-pod", "plan": "on_demand", "price": "1.50 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2-pod", "plan": "spot", "price": "0.3825 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v3", "plan": "on_demand", "price": "2.00 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v3", "plan": "spot", "price": "0.51 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.54 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.359329 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5p", "plan": "spot", "price": "0.873307 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v6e", "plan": "spot", "price": "0.542847 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v7x", "plan": "calendar", "price": "8.40 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v7x", "plan": "commit_1y", "price": "8.40 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v7x", "plan": "commit_3y", "price": "5.40 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v7x", "plan": "flex_start", "price": "6.00 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v7x", "plan": "on_demand", "price": "12.00 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-central2", "accelerator": "tpu-v4", "plan": "commit_1y", "price": "2.0286 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central2", "accelerator": "tpu-v4", "plan": "commit_3y", "price": "1.449 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central2", "accelerator": "tpu-v4", "plan": "on_demand", "price": "3.22 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central2", "accelerator": "tpu-v4", "plan": "spot", "price": "0.9215 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "a100-40gb", "plan": "on_demand", "price": "3.67339 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "a100-40gb", "plan": "spot", "price": "1.80385 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "l4", "plan": "on_demand", "price": "0.70683 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "l4", "plan": "spot", "price": "0.28184 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v3", "plan": "on_demand", "price": "2.00 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v3-pod", "plan": "on_demand", "price": "2.00 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v3-pod", "plan": "spot", "price": "0.60 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.359329 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "calendar", "price": "2.94 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "commit_1y", "price": "2.94 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "commit_3y", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "flex_start", "price": "2.10 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "spot", "price": "0.873307 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "calendar", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "commit_1y", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "commit_3y", "price": "1.22 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "flex_start", "price": "1.35 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "spot", "price": "0.542847 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v7x", "plan": "on_demand", "price": "12.00 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-east4", "accelerator": "a100-80gb", "plan": "spot", "price": "2.34261 USD/chip-hour", "source": "SkyPilot catalog, a2-ultragpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h100", "plan": "on_demand", "price": "10.979059 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h100", "plan": "spot", "price": "2.894044 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h100-mega", "plan": "on_demand", "price": "11.526788 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h100-mega", "plan": "spot", "price": "2.173744 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h200", "plan": "on_demand", "price": "10.84499 USD/chip-hour", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h200", "plan": "spot", "price": "4.061094 USD/chip-hour", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "l4", "plan": "on_demand", "price": "0.70452 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "l4", "plan": "spot", "price": "0.28181 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.60 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "tpu-v6e", "plan": "spot", "price": "0.493902 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "a100-80gb", "plan": "on_demand", "price": "5.52382 USD/chip-hour", "source": "SkyPilot catalog, a2-ultragpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "a100-80gb", "plan": "spot", "price": "1.78443 USD/chip-hour", "source": "SkyPilot catalog, a2-ultragpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "h100", "plan": "on_demand", "price": "12.365709 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "h100", "plan": "spot", "price": "2.975428 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "h100-mega", "plan": "spot", "price": "2.809928 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.54 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.60 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "calendar", "price": "2.94 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "commit_1y", "price": "2.94 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "commit_3y", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "flex_start", "price": "2.10 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "spot", "price": "1.68 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "calendar", "price": "1.89 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "capacity_optimized", "price": "2.70 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "commit_1y", "price": "1.89 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "commit_3y", "price": "1.22 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "flex_start", "price": "1.35 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "spot", "price": "1.4033 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v7x", "plan": "flex_start", "price": "6.00 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.9912 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.6372 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.416 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.5664 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.779 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5p", "plan": "spot", "price": "1.125297 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v6e", "plan": "spot", "price": "1.35 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "a100-40gb", "plan": "on_demand", "price": "3.67339 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "a100-40gb", "plan": "spot", "price": "1.80385 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "h100", "plan": "spot", "price": "3.873696 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "h100-mega", "plan": "on_demand", "price": "11.526784 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "h100-mega", "plan": "spot", "price": "4.067096 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "h200", "plan": "on_demand", "price": "10.84499 USD/chip-hour", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "h200", "plan": "spot", "price": "5.196916 USD/chip-hour", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "l4", "plan": "on_demand", "price": "0.70683 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "l4", "plan": "spot", "price": "0.28184 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.54 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.359329 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v6e", "plan": "spot", "price": "0.542847 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v7x", "plan": "on_demand", "price": "12.00 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-west3", "accelerator": "a100-40gb", "plan": "on_demand", "price": "4.32506 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west3", "accelerator": "a100-40gb", "plan": "spot", "price": "2.15712 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "a100-40gb", "plan": "on_demand", "price": "3.93436 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "a100-40gb", "plan": "spot", "price": "1.57366 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "h100", "plan": "spot", "price": "3.117094 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "h100-mega", "plan": "on_demand", "price": "12.982619 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "h100-mega", "plan": "spot", "price": "2.432994 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "l4", "plan": "on_demand", "price": "0.7961 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "l4", "plan": "spot", "price": "0.30208 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.54 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.5779 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "lambda", "region": "*", "accelerator": "a100-40gb", "plan": "on_demand", "price": "1.48 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, gpu_8x_a100, as of 2026-04-02"}, {"provider": "lambda", "region": "*", "accelerator": "a100-40gb", "plan": "on_demand", "price": "1.99 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "lambda.ai/pricing as reported in callgideon/model-inference, gpu_8x_a100, as of 2026-09-19"}, {"provider": "lambda", "region": "*", "accelerator": "a100-80gb", "plan": "on_demand", "price": "2.06 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, gpu_8x_a100_80gb_sxm4, as of 2026-04-02"}, {"provider": "lambda", "region": "*", "accelerator": "a100-80gb", "plan": "on_demand", "price": "2.79 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "lambda.ai/pricing as reported in callgideon/model-inference, gpu_8x_a100_80gb_sxm4, as of 2026-09-19"}, {"provider": "lambda", "region": "*", "accelerator": "b200", "plan": "on_demand", "price": "5.74 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, gpu_8x_b200_sxm6, as of 2026-04-02"}, {"provider": "lambda", "region": "*", "accelerator": "b200", "plan": "on_demand", "price": "6.69 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "lambda.ai/pricing as reported in callgideon/model-inference, gpu_8x_b200_sxm6, as of 2026-09-19"}, {"provider": "lambda", "region": "*", "accelerator": "h100", "plan": "on_demand", "price": "3.44 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, gpu_8x_h100_sxm5, as of 2026-04-02"}, {"provider": "lambda", "region": "*", "accelerator": "h100", "plan": "on_demand", "price": "3.99 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "lambda.ai/pricing as reported in callgideon/model-inference, gpu_8x_h100_sxm5, as of 2026-09-19"}, {"provider": "lambda", "region": "*", "accelerator": "h100-pcie", "plan": "on_demand", "price": "2.86 USD/chip-hour", "valid_to": "2026-09-19T00:00:00Z", "source": "SkyPilot catalog, gpu_1x_h100_pcie, as of 2026-04-02"}, {"provider": "lambda", "region": "*", "accelerator": "h100-pcie", "plan": "on_demand", "price": "3.29 USD/chip-hour", "valid_from": "2026-09-19T00:00:00Z", "source": "lambda.ai/pricing as reported in callgideon/model-inference, gpu_1x_h100_pcie, as of 2026-09-19"}, {"provider": "nimbus", "region": "*", "accelerator": "a100-80gb", "plan": "spot", "price": "0.89 EUR/chip-hour", "valid_from": "2026-03-14T00:00:00Z", "source": "price sheet"}, {"provider": "nimbus", "region": "zürich", "accelerator": "h100", "plan": "commit_1y", "price": "2.000684931507 EUR/chip-hour", "valid_from": "2026-03-14T00:00:00Z", "source": "price sheet"}, {"provider": "nimbus", "region": "zürich", "accelerator": "h100", "plan": "on_demand", "price": "2.99 EUR/chip-hour", "valid_from": "2026-03-04T00:00:00Z", "source": "price sheet"}, {"provider": "stratus", "region": "*", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "3.75 USD/chip-hour", "valid_from": "2026-01-20T00:00:00Z", "source": "price sheet"}]	[{"name": "hall-a", "pool": "halls", "earlier": [{"to_date": "2026-03-05", "definition": {"capex": [{"life": "4 years", "amount": 61000000.01, "method": "annuity", "annual_rate": 0.05}], "count": 2048, "power": {"pue": 1.3, "price": "0.08 USD/kWh", "watts_per_chip": 700}, "in_service": "2026-03-03", "accelerator": "h100", "utilization": 0.7}}], "definition": {"capex": [{"life": "4 years", "amount": 61000000.01, "method": "annuity", "annual_rate": 0.05}], "count": 2000, "power": {"pue": 1.3, "price": "0.08 USD/kWh", "watts_per_chip": 700}, "in_service": "2026-03-03", "accelerator": "h100", "utilization": 0.7}, "retired_on": "2026-03-06"}, {"name": "hall-b", "pool": null, "earlier": [], "definition": {"capex": [{"life": "2 months", "amount": 250141.80}], "count": 8, "in_service": "2026-12-29", "accelerator": "h100", "utilization": 0.5}, "retired_on": "2027-02-09"}]	[{"name": "block", "rate": "2 EUR/chip-hour", "term": "3 days", "chips": 8, "region": "*", "ends_at": "2026-03-07T00:00:00+00:00", "upfront": 0, "provider": "nimbus", "starts_at": "2026-03-04T00:00:00+00:00", "accelerator": "h100", "bill_source": "nimbus"}, {"name": "spare", "rate": "0.84 USD/chip-hour", "term": "30 days", "chips": 64, "region": "us-central1", "ends_at": "2027-01-28T00:00:00+00:00", "upfront": 1000, "provider": "gcp", "starts_at": "2026-12-29T00:00:00+00:00", "accelerator": "tpu-v5e", "bill_source": null}]	[{"team": null, "label": "team", "value": null, "shares": null, "source": null, "project": null, "service": null, "to_date": null, "priority": 1, "provider": null, "from_date": null}, {"team": null, "label": null, "value": null, "shares": {"search": 0.3, "speech": 0.7}, "source": null, "project": null, "service": null, "to_date": null, "priority": 2, "provider": "azure", "from_date": null}]	[{"name": "eks", "plan": "on_demand", "label": null, "value": null, "region": null, "project": null, "provider": "aws", "accelerator": "h100"}]	EUR
\.


--
-- Data for Name: closed_rate; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.closed_rate (month, edition, on_date, from_currency, to_currency, rate) FROM stdin;
2026-03-01	1	2026-03-01	EUR	USD	1.15
\.


--
-- Data for Name: daily_cost; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.daily_cost (day, month, currency, team, cost, idle_cost, unpriced_chip_hours, provider, accelerator, project, basis, chip_hours, unsized_hours, line, unmeasured_cost) FROM stdin;
2026-03-31	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-30	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-29	2026-03-01	USD	(unowned)	39.876177658142	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-28	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-27	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-26	2026-03-01	USD	(unowned)	39.876177658142	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-25	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-24	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-23	2026-03-01	USD	(unowned)	39.876177658142	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-22	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-21	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-20	2026-03-01	USD	(unowned)	0.0000125	0	0	acme cloud	\N	42	bill	\N	0	1	0
2026-03-20	2026-03-01	USD	(unowned)	-12.5	0	0	aws	\N	001234567890	bill	\N	0	2	0
2026-03-20	2026-03-01	USD	(unowned)	39.876177658142	0	0	gcp	\N	\N	bill	\N	0	3	0
2026-03-19	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-18	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-17	2026-03-01	USD	(unowned)	39.876177658142	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-16	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-15	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-15	2026-03-01	EUR	search	240	240	0	azure	a100-40gb	sub-1	bill	115.2	0	2	0
2026-03-15	2026-03-01	EUR	speech	560	560	0	azure	a100-40gb	sub-1	bill	268.8	0	3	0
2026-03-13	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-12	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-11	2026-03-01	USD	(unowned)	39.876177658142	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-10	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-09	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-08	2026-03-01	USD	(unowned)	39.876177658142	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-07	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-06	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-06	2026-03-01	EUR	(unowned)	384	0	0	nimbus	h100	\N	meter	192	0	2	384
2026-03-05	2026-03-01	USD	(unowned)	42708.843372125	0	0	owned	h100	\N	owned	42000	0	1	42708.843372125
2026-03-05	2026-03-01	USD	(idle)	5949.409673551889	5949.409673551889	0	owned	h100	\N	owned	5850.666666666667	0	2	0
2026-03-05	2026-03-01	USD	speech	151.853665323111	16.270035570333	0	owned	h100	\N	owned	149.333333333333	0	3	86.773523041778
2026-03-05	2026-03-01	USD	speech	480	0	0	cirrus	h100	\N	bill	192	0	4	480
2026-03-05	2026-03-01	USD	(unowned)	39.876177658142	0	0	gcp	\N	\N	bill	\N	0	5	0
2026-03-05	2026-03-01	EUR	(unowned)	12.34	0	0	nimbus	h100	\N	bill	192	0	6	12.34
2026-03-03	2026-03-01	USD	(unowned)	48893.972311	0	0	owned	h100	\N	owned	49152	0	1	48893.972311
2026-03-03	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	2	0
2026-03-02	2026-03-01	USD	(unowned)	39.876177658142	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-01	2026-03-01	USD	(unowned)	26.584118438762	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-12-31	2026-12-01	USD	(unowned)	18.446600462659	0	0	gcp	tpu-v5e	beta	meter	21.407184322222	0	1	18.446600462659
2026-12-31	2026-12-01	USD	vision	12.844310593333	0	0	gcp	tpu-v5e	alpha	meter	10.703592161111	0	2	0.044310593333
2026-12-31	2026-12-01	USD	(unowned)	9.22330023133	9.191481481482	0	gcp	tpu-v5e	alpha	meter	10.703592161111	0	3	0.031818749848
2026-12-31	2026-12-01	USD	(unowned)	336.21209675	0	0	owned	h100	\N	owned	16	0	4	336.21209675
2026-12-31	2026-12-01	USD	(idle)	119.902903007286	119.902903007286	0	gcp	tpu-v5e	\N	meter	139.146698094445	0	5	0
2026-12-30	2026-12-01	USD	(unowned)	55.148888888888	0	0	gcp	tpu-v5e	beta	meter	64	0	1	55.148888888888
2026-12-30	2026-12-01	USD	vision	38.4	0	0	gcp	tpu-v5e	alpha	meter	32	0	2	0
2026-12-30	2026-12-01	USD	(unowned)	27.574444444447	27.574444444447	0	gcp	tpu-v5e	alpha	meter	32	0	3	0
2026-12-30	2026-12-01	USD	(idle)	504.318145249992	504.318145249992	0	owned	h100	\N	owned	24	0	4	0
2026-12-30	2026-12-01	USD	speech	3530.227016750008	2080.312349156255	0	owned	h100	\N	owned	168	0	5	0
2026-12-30	2026-12-01	USD	(idle)	358.467777777776	358.467777777776	0	gcp	tpu-v5e	\N	meter	416	0	6	0
2026-12-30	2026-12-01	USD	(unowned)	882.382222222223	0	0	gcp	tpu-v5e	\N	meter	1024	0	7	882.382222222223
2026-12-29	2026-12-01	USD	(unowned)	3025.90887075	0	0	owned	h100	\N	owned	144	0	1	3025.90887075
2026-12-29	2026-12-01	USD	(idle)	126.07953628125	126.07953628125	0	owned	h100	\N	owned	6	0	2	0
2026-12-29	2026-12-01	USD	speech	882.55675396875	504.318145125	0	owned	h100	\N	owned	42	0	3	0
2026-12-29	2026-12-01	USD	(unowned)	1323.573333333333	0	0	gcp	tpu-v5e	\N	meter	1536	0	4	1323.573333333333
2026-04-01	2026-04-01	USD	(unowned)	11.630551816958	0	0	gcp	\N	\N	bill	\N	0	1	0
2026-03-14	2026-03-01	\N	(idle)	\N	\N	999.75	owned	h100	\N	owned	999.75	0	1	\N
2026-03-14	2026-03-01	\N	search	\N	\N	1008.25	owned	h100	\N	owned	1008.25	0	2	\N
2026-03-14	2026-03-01	USD	(idle)	30.5	30.5	0	aws	a100-40gb	001234567890	bill	8	0	3	0
2026-03-14	2026-03-01	USD	speech	30.5	0	0	aws	a100-40gb	001234567890	bill	8	0	4	30.5
2026-03-14	2026-03-01	USD	(unowned)	39.876177658142	0	0	gcp	\N	\N	bill	\N	0	5	0
2026-03-14	2026-03-01	USD	vision	75.2	0	0	gcp	h100	ml-prod	bill	8	0	6	75.2
2026-03-14	2026-03-01	USD	(idle)	3.36	3.36	0	gcp	tpu-v5e	\N	bill	4	0	7	0
2026-03-14	2026-03-01	EUR	search	0.063	0	0	azure	\N	sub-1	bill	\N	0	8	0
2026-03-14	2026-03-01	EUR	speech	0.147	0	0	azure	\N	sub-1	bill	\N	0	9	0
2026-03-14	2026-03-01	EUR	search	120.15	0	0	azure	a100-40gb	sub-1	bill	57.6	0	10	120.15
2026-03-14	2026-03-01	EUR	speech	280.35	0	0	azure	a100-40gb	sub-1	bill	134.4	0	11	280.35
2026-03-04	2026-03-01	USD	(unowned)	46856.723464708334	0	0	owned	h100	\N	owned	47104	0	1	46856.723464708334
2026-03-04	2026-03-01	USD	(idle)	763.968317359375	763.968317359375	0	owned	h100	\N	owned	768	0	2	0
2026-03-04	2026-03-01	USD	Zürich	254.656105786458	0	0	owned	h100	\N	owned	256	0	3	254.656105786458
2026-03-04	2026-03-01	USD	search	1018.624423145833	222.326717356537	0	owned	h100	\N	owned	1024	0	4	0
2026-03-04	2026-03-01	USD	(idle)	27.52	27.52	0	aws	h100	001234567890	bill	4	0	5	0
2026-03-04	2026-03-01	USD	speech	27.52	6.88	0	aws	h100	001234567890	bill	4	0	6	0
2026-03-04	2026-03-01	USD	vision	1265.92	0	0	aws	h100	001234567890	bill	184	0	7	1265.92
2026-03-04	2026-03-01	EUR	vision	196.64	0	0	azure	h100	sub-1	bill	16	0	8	196.64
2026-03-04	2026-03-01	USD	speech	480	0	0	cirrus	h100	\N	bill	192	0	9	480
2026-03-04	2026-03-01	USD	(unowned)	39.876177658143	0	0	gcp	\N	\N	bill	\N	0	10	0
2026-03-04	2026-03-01	USD	vision	14.4	0	0	gcp	tpu-v5e	ml-prod	bill	12	0	11	14.4
2026-03-04	2026-03-01	EUR	(idle)	4	4	0	nimbus	h100	\N	meter	2	0	12	0
2026-03-04	2026-03-01	EUR	speech	12	6	0	nimbus	h100	\N	meter	6	0	13	0
2026-03-04	2026-03-01	EUR	(unowned)	368	0	0	nimbus	h100	\N	meter	184	0	14	368
\.


--
-- Data for Name: daily_rate; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.daily_rate (day, month, currency, provider, cost, region, accelerator, plan, basis, chip_hours, unpriced_chip_hours, unmeasured_cost, assumed_cost, stale_cost, unsized_hours, line, usage_cost, one_time_cost, feed) FROM stdin;
2026-03-31	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-30	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-29	2026-03-01	USD	gcp	39.876177658142	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-28	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-27	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-26	2026-03-01	USD	gcp	39.876177658142	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-25	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-24	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-23	2026-03-01	USD	gcp	39.876177658142	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-22	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-21	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-20	2026-03-01	USD	acme cloud	0.0000125	\N	\N	\N	bill	\N	0	0	0	0	0	1	0.0000125	0	aws
2026-03-20	2026-03-01	USD	aws	-12.5	\N	\N	\N	bill	\N	0	0	0	0	0	2	0	-12.5	aws
2026-03-20	2026-03-01	USD	gcp	39.876177658142	\N	\N	\N	bill	\N	0	0	0	0	0	3	0	0	google
2026-03-19	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-18	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-17	2026-03-01	USD	gcp	39.876177658142	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-16	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-15	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-15	2026-03-01	EUR	azure	800	eastus	a100-40gb	committed	bill	384	0	0	0	0	0	2	800	0	\N
2026-03-13	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-12	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-11	2026-03-01	USD	gcp	39.876177658142	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-10	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-09	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-08	2026-03-01	USD	gcp	39.876177658142	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-07	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-06	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-06	2026-03-01	EUR	nimbus	384	\N	h100	commitment	meter	192	0	384	0	0	0	2	0	0	\N
2026-03-05	2026-03-01	USD	owned	48810.106711	\N	h100	owned	owned	48000	0	42795.616895166778	0	0	0	1	0	0	\N
2026-03-05	2026-03-01	USD	cirrus	480	\N	h100	on_demand	bill	192	0	480	0	0	0	2	0	0	cirrus
2026-03-05	2026-03-01	USD	gcp	39.876177658142	\N	\N	\N	bill	\N	0	0	0	0	0	3	0	0	google
2026-03-05	2026-03-01	EUR	nimbus	12.34	\N	h100	commitment	bill	192	0	12.34	0	0	0	4	0	0	\N
2026-03-03	2026-03-01	USD	owned	48893.972311	\N	h100	owned	owned	49152	0	48893.972311	0	0	0	1	0	0	\N
2026-03-03	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	2	0	0	google
2026-03-02	2026-03-01	USD	gcp	39.876177658142	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-01	2026-03-01	USD	gcp	26.584118438762	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-12-31	2026-12-01	USD	gcp	27.669900693989	us-central1	tpu-v5e	on_demand	meter	32.110776483333	0	18.478419212507	27.669900693989	0	0	1	0	0	\N
2026-12-31	2026-12-01	USD	gcp	12.844310593333	us-west4	tpu-v5e	on_demand	meter	10.703592161111	0	0.044310593333	12.844310593333	12.844310593333	0	2	12.844310593333	0	\N
2026-12-31	2026-12-01	USD	owned	336.21209675	\N	h100	owned	owned	16	0	336.21209675	0	0	0	3	0	0	\N
2026-12-31	2026-12-01	USD	gcp	119.902903007286	us-central1	tpu-v5e	commitment	meter	139.146698094445	0	0	89.616944444444	0	0	4	0	0	\N
2026-12-30	2026-12-01	USD	gcp	82.723333333335	us-central1	tpu-v5e	on_demand	meter	96	0	55.148888888888	82.723333333335	0	0	1	0	0	\N
2026-12-30	2026-12-01	USD	gcp	38.4	us-west4	tpu-v5e	on_demand	meter	32	0	0	38.4	38.4	0	2	38.4	0	\N
2026-12-30	2026-12-01	USD	owned	4034.545162	\N	h100	owned	owned	192	0	0	0	0	0	3	0	0	\N
2026-12-30	2026-12-01	USD	gcp	1240.849999999999	us-central1	tpu-v5e	commitment	meter	1440	0	882.382222222223	358.467777777776	0	0	4	0	0	\N
2026-12-29	2026-12-01	USD	owned	4034.545161	\N	h100	owned	owned	192	0	3025.90887075	0	0	0	1	0	0	\N
2026-12-29	2026-12-01	USD	gcp	1323.573333333333	us-central1	tpu-v5e	commitment	meter	1536	0	1323.573333333333	0	0	0	2	0	0	\N
2026-04-01	2026-04-01	USD	gcp	11.630551816958	\N	\N	\N	bill	\N	0	0	0	0	0	1	0	0	google
2026-03-14	2026-03-01	\N	owned	\N	\N	h100	owned	owned	2008	2008	\N	\N	0	0	1	\N	\N	\N
2026-03-14	2026-03-01	USD	aws	30.5	us-east-1	a100-40gb	committed	bill	8	0	0	0	0	0	2	30.5	0	\N
2026-03-14	2026-03-01	USD	aws	30.5	us-east-1	a100-40gb	committed	bill	8	0	30.5	0	0	0	3	30.5	0	aws
2026-03-14	2026-03-01	USD	gcp	39.876177658142	\N	\N	\N	bill	\N	0	0	0	0	0	4	0	0	google
2026-03-14	2026-03-01	USD	gcp	75.2	us-central1	h100	on_demand	bill	8	0	75.2	0	0	0	5	75.2	0	google
2026-03-14	2026-03-01	USD	gcp	3.36	us-central1	tpu-v5e	commitment	bill	4	0	0	0	0	0	6	3.36	0	\N
2026-03-14	2026-03-01	EUR	azure	0.21	\N	\N	\N	bill	\N	0	0	0	0	0	7	0.21	0	azure
2026-03-14	2026-03-01	EUR	azure	400.5	eastus	a100-40gb	committed	bill	192	0	400.5	0	0	0	8	400.5	0	azure
2026-03-04	2026-03-01	USD	owned	48893.972311	\N	h100	owned	owned	49152	0	47111.379570494792	0	0	0	1	0	0	\N
2026-03-04	2026-03-01	USD	aws	55.04	us-east-1	h100	on_demand	bill	8	0	0	0	0	0	2	55.04	0	eks
2026-03-04	2026-03-01	USD	aws	1265.92	us-east-1	h100	on_demand	bill	184	0	1265.92	0	0	0	3	1265.92	0	aws
2026-03-04	2026-03-01	EUR	azure	196.64	eastus	h100	on_demand	bill	16	0	196.64	0	0	0	4	196.64	0	azure
2026-03-04	2026-03-01	USD	cirrus	480	\N	h100	on_demand	bill	192	0	480	0	0	0	5	0	0	cirrus
2026-03-04	2026-03-01	USD	gcp	39.876177658143	\N	\N	\N	bill	\N	0	0	0	0	0	6	0	0	google
2026-03-04	2026-03-01	USD	gcp	14.4	us-central1	tpu-v5e	on_demand	bill	12	0	14.4	0	0	0	7	19.2	-4.8	google
2026-03-04	2026-03-01	EUR	nimbus	384	\N	h100	commitment	meter	192	0	368	0	0	0	8	0	0	\N
\.


--
-- Data for Name: daily_reconciliation; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.daily_reconciliation (day, kind, project, region, accelerator, status, is_bill_complete, metered_chip_hours, billed_chip_hours, metered_cost, metered_currency, billed_cost, billed_currency, difference, quantity_difference, rate_difference, credits, line, provider, name) FROM stdin;
2026-03-06	commitment	\N	\N	h100	not billed	f	\N	\N	384	EUR	\N	\N	-384	-384	0	0	1	nimbus	block
2026-03-05	commitment	\N	\N	h100	differs	f	\N	\N	384	EUR	12.34	EUR	-371.66	0	-371.66	0	1	nimbus	block
2026-12-31	usage	beta	us-central1	tpu-v5e	not billed	f	21.407184322222	\N	0	USD	\N	\N	0	0	0	0	1	gcp	\N
2026-12-31	usage	alpha	us-west4	tpu-v5e	not billed	f	10.703592161111	\N	12.844310593333	USD	\N	\N	-12.844310593333	-12.844310593333	0	0	2	gcp	\N
2026-12-31	usage	alpha	us-central1	tpu-v5e	not billed	f	10.703592161111	\N	0	USD	\N	\N	0	0	0	0	3	gcp	\N
2026-12-31	commitment	\N	us-central1	tpu-v5e	not billed	f	\N	\N	147.572803701275	USD	\N	\N	-147.572803701275	-147.572803701275	0	0	4	gcp	\N
2026-12-30	usage	beta	us-central1	tpu-v5e	not billed	f	64	\N	0	USD	\N	\N	0	0	0	0	1	gcp	\N
2026-12-30	usage	alpha	us-west4	tpu-v5e	not billed	f	32	\N	38.4	USD	\N	\N	-38.4	-38.4	0	0	2	gcp	\N
2026-12-30	usage	alpha	us-central1	tpu-v5e	not billed	f	32	\N	0	USD	\N	\N	0	0	0	0	3	gcp	\N
2026-12-30	commitment	\N	us-central1	tpu-v5e	not billed	f	\N	\N	1323.573333333334	USD	\N	\N	-1323.573333333334	-1323.573333333334	0	0	4	gcp	\N
2026-12-29	commitment	\N	us-central1	tpu-v5e	not billed	f	\N	\N	1323.573333333333	USD	\N	\N	-1323.573333333333	-1323.573333333333	0	0	1	gcp	\N
2026-03-14	commitment	\N	us-central1	tpu-v5e	not metered	t	\N	\N	\N	\N	3.36	USD	3.36	3.36	0	0	1	gcp	\N
2026-03-04	cluster	\N	\N	h100	unpriced	t	4	192	\N	\N	1320.96	USD	\N	\N	\N	0	1	aws	eks
2026-03-04	usage	ml-prod	us-central1	tpu-v5e	not metered	t	\N	12	\N	\N	14.4	USD	14.4	14.4	0	0	2	gcp	\N
2026-03-04	commitment	\N	\N	h100	not billed	f	\N	\N	384	EUR	\N	\N	-384	-384	0	0	3	nimbus	block
\.


--
-- Data for Name: daily_use; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.daily_use (day, kind, name, region, accelerator, currency, busy_chip_hours, idle_chip_hours, unallocated_chip_hours, down_chip_hours, unknown_chip_hours, committed_chip_hours, coverable_chip_hours, busy_cost, idle_cost, unallocated_cost, down_cost, unknown_cost, line, pool, idle_pool, provider, team, allocated_chip_hours, held_chip_hours, covered_in) FROM stdin;
2026-03-15	commitment	\N	eastus	a100-40gb	EUR	0	0	115.2	0	0	115.2	0	0	0	240	0	0	1	azure	azure\ta100-40gb\teastus	azure	search	0	0	eastus
2026-03-15	commitment	\N	eastus	a100-40gb	EUR	0	0	268.8	0	0	268.8	0	0	0	560	0	0	2	azure	azure\ta100-40gb\teastus	azure	speech	0	0	eastus
2026-03-06	commitment	\N	\N	h100	EUR	0	0	0	0	192	192	0	0	0	0	0	384	1	block	block\th100\t	nimbus	(unowned)	0	0	\N
2026-03-05	owned	\N	\N	h100	USD	0	0	0	0	42000	0	0	0	0	0	0	42708.843372125	1	halls	halls\th100\t	owned	(unowned)	0	0	\N
2026-03-05	owned	\N	\N	h100	USD	0	0	5842.666666666667	8	0	0	0	0	0	5941.274655766722	8.135017785167	0	2	halls	halls\th100\t	owned	(idle)	0	0	\N
2026-03-05	owned	\N	\N	h100	USD	48	16	0	0	85.333333333333	0	0	48.810106711	16.270035570333	0	0	86.773523041778	3	halls	halls\th100\t	owned	speech	149.333333333333	149.333333333333	\N
2026-03-05	billed	\N	\N	h100	USD	0	0	0	0	192	0	192	0	0	0	0	480	4	cirrus	cirrus\th100\t	cirrus	speech	192	0	\N
2026-03-05	commitment	\N	\N	h100	EUR	0	0	0	0	192	192	0	0	0	0	0	12.34	5	block	block\th100\t	nimbus	(unowned)	0	0	\N
2026-03-03	owned	\N	\N	h100	USD	0	0	0	0	49152	0	0	0	0	0	0	48893.972311	1	halls	halls\th100\t	owned	(unowned)	0	0	\N
2026-12-31	tpu	\N	us-central1	tpu-v5e	USD	0	10.666666666667	0	0	21.444109816666	32.110776483333	32.110776483333	0	9.191481481482	0	0	18.478419212507	1	gcp	gcp\ttpu-v5e\tus-central1	gcp	(unowned)	32.110776483333	32.110776483333	us-central1
2026-12-31	tpu	\N	us-west4	tpu-v5e	USD	10.666666666667	0	0	0	0.036925494444	0	10.703592161111	12.8	0	0	0	0.044310593333	2	gcp	gcp\ttpu-v5e\tus-west4	gcp	vision	10.703592161111	0	us-west4
2026-12-31	owned	\N	\N	h100	USD	0	0	0	0	16	0	0	0	0	0	0	336.21209675	3	hall-b	hall-b\th100\t	owned	(unowned)	0	0	\N
2026-12-31	commitment	\N	us-central1	tpu-v5e	USD	0	0	139.146698094445	0	0	139.146698094445	0	0	0	119.902903007286	0	0	4	gcp	gcp\ttpu-v5e\tus-central1	gcp	(idle)	0	0	us-central1
2026-12-30	tpu	\N	us-central1	tpu-v5e	USD	0	32	0	0	64	96	96	0	27.574444444447	0	0	55.148888888888	1	gcp	gcp\ttpu-v5e\tus-central1	gcp	(unowned)	96	96	us-central1
2026-12-30	tpu	\N	us-west4	tpu-v5e	USD	32	0	0	0	0	0	32	38.4	0	0	0	0	2	gcp	gcp\ttpu-v5e\tus-west4	gcp	vision	32	0	us-west4
2026-12-30	owned	\N	\N	h100	USD	0	0	12	12	0	0	0	0	0	252.159072625008	252.159072624984	0	3	hall-b	hall-b\th100\t	owned	(idle)	0	0	\N
2026-12-30	owned	\N	\N	h100	USD	69	99	0	0	0	0	0	1449.914667593753	2080.312349156255	0	0	0	4	hall-b	hall-b\th100\t	owned	speech	168	168	\N
2026-12-30	commitment	\N	us-central1	tpu-v5e	USD	0	0	416	0	0	416	0	0	0	358.467777777776	0	0	5	gcp	gcp\ttpu-v5e\tus-central1	gcp	(idle)	0	0	us-central1
2026-12-30	commitment	\N	us-central1	tpu-v5e	USD	0	0	0	0	1024	1024	0	0	0	0	0	882.382222222223	6	gcp	gcp\ttpu-v5e\tus-central1	gcp	(unowned)	0	0	us-central1
2026-12-29	owned	\N	\N	h100	USD	0	0	0	0	144	0	0	0	0	0	0	3025.90887075	1	hall-b	hall-b\th100\t	owned	(unowned)	0	0	\N
2026-12-29	owned	\N	\N	h100	USD	0	0	3	3	0	0	0	0	0	63.039768140628	63.039768140622	0	2	hall-b	hall-b\th100\t	owned	(idle)	0	0	\N
2026-12-29	owned	\N	\N	h100	USD	18	24	0	0	0	0	0	378.23860884375	504.318145125	0	0	0	3	hall-b	hall-b\th100\t	owned	speech	42	42	\N
2026-12-29	commitment	\N	us-central1	tpu-v5e	USD	0	0	0	0	1536	1536	0	0	0	0	0	1323.573333333333	4	gcp	gcp\ttpu-v5e\tus-central1	gcp	(unowned)	0	0	us-central1
2026-03-14	owned	\N	\N	h100	\N	0	0	999.75	0	0	0	0	\N	\N	\N	\N	\N	1	halls	halls\th100\t	owned	(idle)	0	0	\N
2026-03-14	owned	\N	\N	h100	\N	900	100.25	0	0	0	0	0	\N	\N	\N	\N	\N	2	halls	halls\th100\t	owned	search	1000.25	1000.25	\N
2026-03-14	owned	\N	\N	h100	\N	7.5	0.5	0	0	0	0	0	\N	\N	\N	\N	\N	3	hall-b	hall-b\th100\t	owned	search	8	8	\N
2026-03-14	commitment	\N	us-east-1	a100-40gb	USD	0	0	8	0	0	8	0	0	0	30.5	0	0	4	aws	aws\ta100-40gb\tus-east-1	aws	(idle)	0	0	us-east-1
2026-03-14	billed	\N	us-east-1	a100-40gb	USD	0	0	0	0	8	8	8	0	0	0	0	30.5	5	aws	aws\ta100-40gb\tus-east-1	aws	speech	8	8	us-east-1
2026-03-14	billed	\N	us-central1	h100	USD	0	0	0	0	8	0	8	0	0	0	0	75.2	6	gcp	gcp\th100\tus-central1	gcp	vision	8	0	us-central1
2026-03-14	commitment	\N	us-central1	tpu-v5e	USD	0	0	4	0	0	4	0	0	0	3.36	0	0	7	gcp	gcp\ttpu-v5e\tus-central1	gcp	(idle)	0	0	us-central1
2026-03-14	billed	\N	eastus	a100-40gb	EUR	0	0	0	0	57.6	57.6	57.6	0	0	0	0	120.15	8	azure	azure\ta100-40gb\teastus	azure	search	57.6	57.6	eastus
2026-03-14	billed	\N	eastus	a100-40gb	EUR	0	0	0	0	134.4	134.4	134.4	0	0	0	0	280.35	9	azure	azure\ta100-40gb\teastus	azure	speech	134.4	134.4	eastus
2026-03-04	owned	\N	\N	h100	USD	0	0	0	0	47104	0	0	0	0	0	0	46856.723464708334	1	halls	halls\th100\t	owned	(unowned)	0	0	\N
2026-03-04	owned	\N	\N	h100	USD	0	0	752	16	0	0	0	0	0	748.052310747721	15.916006611654	0	2	halls	halls\th100\t	owned	(idle)	0	0	\N
2026-03-04	owned	\N	\N	h100	USD	0	0	0	0	256	0	0	0	0	0	0	254.656105786458	3	halls	halls\th100\t	owned	Zürich	256	256	\N
2026-03-04	owned	\N	\N	h100	USD	800.5	223.5	0	0	0	0	0	796.297705789296	222.326717356537	0	0	0	4	halls	halls\th100\t	owned	search	1024	1024	\N
2026-03-04	cloud	\N	us-east-1	h100	USD	0	0	4	0	0	0	4	0	0	27.52	0	0	5	eks	eks\th100\t	aws	(idle)	0	0	us-east-1
2026-03-04	cloud	\N	us-east-1	h100	USD	3	1	0	0	0	0	4	20.64	6.88	0	0	0	6	eks	eks\th100\t	aws	speech	4	4	us-east-1
2026-03-04	billed	\N	us-east-1	h100	USD	0	0	0	0	184	0	184	0	0	0	0	1265.92	7	eks	eks\th100\t	aws	vision	184	184	us-east-1
2026-03-04	billed	\N	eastus	h100	EUR	0	0	0	0	16	0	16	0	0	0	0	196.64	8	azure	azure\th100\teastus	azure	vision	16	0	eastus
2026-03-04	billed	\N	\N	h100	USD	0	0	0	0	192	0	192	0	0	0	0	480	9	cirrus	cirrus\th100\t	cirrus	speech	192	0	\N
2026-03-04	billed	\N	us-central1	tpu-v5e	USD	0	0	0	0	12	0	12	0	0	0	0	14.4	10	gcp	gcp\ttpu-v5e\tus-central1	gcp	vision	12	0	us-central1
2026-03-04	commitment	\N	\N	h100	EUR	0	0	2	0	0	2	0	0	0	4	0	0	11	block	block\th100\t	nimbus	(idle)	0	0	\N
2026-03-04	commitment	\N	\N	h100	EUR	3	3	0	0	0	6	6	6	6	0	0	0	12	block	block\th100\t	nimbus	speech	6	6	\N
2026-03-04	commitment	\N	\N	h100	EUR	0	0	0	0	184	184	0	0	0	0	0	368	13	block	block\th100\t	nimbus	(unowned)	0	0	\N
\.


--
-- Data for Name: earlier_cluster; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.earlier_cluster (name, to_date, definition) FROM stdin;
hall-a	2026-03-05	{"capex": [{"life": "4 years", "amount": 61000000.01, "method": "annuity", "annual_rate": 0.05}], "count": 2048, "power": {"pue": 1.3, "price": "0.08 USD/kWh", "watts_per_chip": 700}, "in_service": "2026-03-03", "accelerator": "h100", "utilization": 0.7}
\.


--
-- Data for Name: gcp_cursor; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.gcp_cursor (step, place, "position", worker_map, read_until) FROM stdin;
meter	*	2026-12-31 02:40:33.232945+00	\N	\N
nodes	beta	2026-12-31 02:40:33.232945+00	\N	\N
nodes	alpha	2026-12-31 02:40:33.232945+00	\N	\N
assets	organizations/1	2026-12-31 02:40:33.232945+00	\N	\N
gce metrics	alpha	2026-12-31 02:40:00+00	\N	2026-12-31 02:40:00+00
node metrics	alpha	2026-12-31 02:40:00+00	e11188461f8ebeccd021befda2084107793e0aeca40f5d21c84b1a5d0f83728a	2026-12-31 02:40:00+00
node metrics	beta	2026-12-31 02:40:00+00	\N	2026-12-31 02:40:00+00
prices	services/6F81-5844-456A	2026-12-31 02:40:33.232945+00	\N	\N
prices	services/E000-3F24-B8AA	2026-12-31 02:40:33.232945+00	\N	\N
meter	first	2026-12-31 02:40:33.232945+00	\N	\N
\.


--
-- Data for Name: gcp_outage; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.gcp_outage (from_time, to_time) FROM stdin;
2026-03-04 10:10:00+00	2026-03-04 14:20:00+00
\.


--
-- Data for Name: gcp_project; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.gcp_project (number, id, ancestors) FROM stdin;
103	\N	{projects/103,organizations/1}
101	alpha	{projects/101,folders/7,organizations/1}
102	beta	{projects/102,folders/7,organizations/1}
\.


--
-- Data for Name: ingest_log; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.ingest_log (pass_at, step, scope, started_at, finished_at, status, rows, requests, problem, message) FROM stdin;
2026-12-31 02:40:33.232945+00	credentials	*	2026-12-31 02:40:33.236714+00	2026-12-31 02:40:33.242517+00	ok	0	1	\N	\N
2026-12-31 02:40:33.232945+00	nodes	projects/beta	2026-12-31 02:40:33.248683+00	2026-12-31 02:40:33.260427+00	ok	2	1	\N	\N
2026-12-31 02:40:33.232945+00	nodes	projects/alpha	2026-12-31 02:40:33.26048+00	2026-12-31 02:40:33.264805+00	ok	1	1	\N	\N
2026-12-31 02:40:33.232945+00	assets	organizations/1	2026-12-31 02:40:33.242884+00	2026-12-31 02:40:33.269605+00	ok	5	1	\N	\N
2026-12-31 02:40:33.232945+00	gce metrics	projects/alpha	2026-12-31 02:40:33.27388+00	2026-12-31 02:40:33.290488+00	ok	512	4	\N	\N
2026-12-31 02:40:33.232945+00	node metrics	projects/alpha	2026-12-31 02:40:33.290553+00	2026-12-31 02:40:33.311393+00	ok	2048	5	\N	\N
2026-12-31 02:40:33.232945+00	node metrics	projects/beta	2026-12-31 02:40:33.311456+00	2026-12-31 02:40:33.338687+00	ok	4096	5	\N	\N
2026-12-31 02:40:33.232945+00	prices	services/6F81-5844-456A	2026-12-31 02:40:33.338983+00	2026-12-31 02:40:33.342029+00	ok	0	1	\N	\N
2026-12-31 02:40:33.232945+00	prices	services/E000-3F24-B8AA	2026-12-31 02:40:33.342245+00	2026-12-31 02:40:33.343792+00	ok	0	1	\N	\N
2026-12-31 02:40:33.232945+00	findings	*	2026-12-31 02:40:33.343838+00	2026-12-31 02:40:33.506666+00	ok	3	0	\N	\N
\.


--
-- Data for Name: last_refresh; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.last_refresh (finished_at, metered_until, finding_inputs) FROM stdin;
2026-12-31 02:40:33.821386+00	2026-12-31 02:40:33.232945+00	{4896573079624069454,-8151713761}
\.


--
-- Data for Name: open_alert; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.open_alert (subject, alert_id) FROM stdin;
\\x801c473d67e7b365337d21b787197901d1271cf3c0418fdfe6d7a27b82cdc937	1
\\xcf9124ddc146c64e6681ca0c5227f3220098d65360c6c6f29cc8f1aea49778b0	2
\\x5f37030aebebe111184ff909d4052c2aef0df7019ff447a9dad5a177fdb5c0a1	3
\\xf5fac673855d66e7af20d271969687760a0985fa2520d6790c80ba94d7934875	4
\\x9daa5426c2071819709b253ad871fc32c909f13e8727bd768b089b4d063dfbfd	5
\\x7256acc696dd5689de673107632dc7a3fcec3b5405ccbdd7e5eb6005e34642b1	6
\.


--
-- Data for Name: open_finding; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.open_finding (tpu_id, project, zone, name, rule, since, cost_so_far, monthly_saving, currency, evidence, action, kind, measured_at, team) FROM stdin;
4	alpha	us-central1-a	idle	idle	2026-12-30 16:00:00+00	36.765925925926	0	USD	no work for 10.7 h, with idle readings for 10.2 h of the last 10.2 h (instance)	gcloud compute instances stop idle --project=alpha --zone=us-central1-a	tpu	2026-12-31 02:40:00+00	(unowned)
\N	alpha	us-central1-a	held	unused_commitment	2026-12-30 17:00:00+00	208.99939767	15768	USD	8 of 8 reserved chips of tpu-v6e are not in use	gcloud compute reservations delete held --project=alpha --zone=us-central1-a	reservation	2026-12-31 02:40:33.232945+00	\N
\N	\N	\N	spare	unused_commitment	2026-12-30 16:00:00+00	478.370680785062	0	USD	555 of 683 committed chip-hours of tpu-v5e in us-central1 went unused in the last 24 h; they are owed anyway	\N	commitment	2026-12-31 02:40:33.232945+00	\N
\.


--
-- Data for Name: pod; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.pod (name, cluster, namespace, is_hpc_job, first_hour, last_hour, user_name) FROM stdin;
7	hall-a		t	2026-03-05 10:00:00+00	2026-03-05 10:00:00+00	\N
\.


--
-- Data for Name: reservation; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.reservation (project, zone, name, accelerator, chips, used_chips, has_commitment, created_at, unchanged_since) FROM stdin;
alpha	us-central1-a	held	tpu-v6e	8	0	f	2026-12-30 17:00:00+00	2026-12-30 17:00:00+00
\.


--
-- Data for Name: rollup_input; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.rollup_input (digest, has_rows, during) FROM stdin;
\.


--
-- Data for Name: serving_pod; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.serving_pod (day, source, cluster, namespace, pod, model) FROM stdin;
2026-03-05	dcgm	hall-a	speech	vllm-0	llama
\.


--
-- Data for Name: source_log; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.source_log (name, started_at, finished_at, status, rows, requests, problem, fix) FROM stdin;
google_tpu	2026-12-31 02:40:33.232337+00	2026-12-31 02:40:33.507302+00	ok	6667	20	\N	\N
\.


--
-- Data for Name: source_state; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.source_state (name, target, definition, cursor, started_at, finished_at, succeeded_at, changed_at, failures) FROM stdin;
google_tpu	ca1d74ed26a7bcefa6267ae0756fc875	751714e9eda737e48be8144057ac62d3	\N	2026-12-31 02:40:33.232337+00	2026-12-31 02:40:33.507302+00	2026-12-31 02:40:33.507303+00	2026-12-31 02:40:33.507303+00	0
\.


--
-- Data for Name: stale_day; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.stale_day (day) FROM stdin;
\.


--
-- Data for Name: synced_findings; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.synced_findings (inputs, findings) FROM stdin;
4896573079624069454	[{"kind": "tpu", "name": "idle", "rule": "idle", "team": null, "zone": "us-central1-a", "since": "2026-12-30T16:00:00+00:00", "action": "gcloud compute instances stop idle --project=alpha --zone=us-central1-a", "tpu_id": 4, "project": "alpha", "subject": "4", "currency": "USD", "evidence": "no work for 10.7 h, with idle readings for 10.2 h of the last 10.2 h (instance)", "cost_so_far": 36.765925925926, "measured_at": "2026-12-31T02:40:00+00:00", "monthly_saving": 0}, {"kind": "reservation", "name": "held", "rule": "unused_commitment", "team": null, "zone": "us-central1-a", "since": "2026-12-30T17:00:00+00:00", "action": "gcloud compute reservations delete held --project=alpha --zone=us-central1-a", "tpu_id": null, "project": "alpha", "subject": "alpha/us-central1-a/held", "currency": "USD", "evidence": "8 of 8 reserved chips of tpu-v6e are not in use", "cost_so_far": 208.99939767, "measured_at": "2026-12-31T02:40:33.232945+00:00", "monthly_saving": 15768}, {"kind": "commitment", "name": "spare", "rule": "unused_commitment", "team": null, "zone": null, "since": "2026-12-30T16:00:00+00:00", "action": null, "tpu_id": null, "project": null, "subject": "//spare", "currency": "USD", "evidence": "555 of 683 committed chip-hours of tpu-v5e in us-central1 went unused in the last 24 h; they are owed anyway", "cost_so_far": 478.370680785062, "measured_at": "2026-12-31T02:40:33.232945+00:00", "monthly_saving": 0}]
\.


--
-- Data for Name: team_grant; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.team_grant (role, team) FROM stdin;
speech	speech
\.


--
-- Data for Name: telemetry_hour; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.telemetry_hour (hour, cluster, accelerator, source, chip_hours, down_chip_hours, energy_kwh, energy_chip_hours, namespaces, pods, hpc_jobs, user_names, seen, measured, busy) FROM stdin;
2026-03-05 10:00:00+00	hall-a	h100	dcgm	64	0	35.2	64	{NULL}	{NULL}	{7}	{NULL}	{64}	{64}	{48}
\.


--
-- Data for Name: tpu; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.tpu (tpu_id, kind, project, region, zone, name, accelerator, chips, hosts, machine, topology, google_id, queued_resource, created_at, running_since, last_seen_at, deleted_at, in_assets, in_tpu_api, state_since) FROM stdin;
3	node	alpha	us-west4	us-west4-a	busy	tpu-v5e	4	1	v5litepod-4	\N	392465630630293060	\N	2026-12-30 16:00:00+00	2026-12-30 16:00:00+00	2026-12-31 02:40:33.232945+00	\N	t	t	\N
4	gce	alpha	us-central1	us-central1-a	idle	tpu-v5e	4	1	ct5lp-hightpu-4t	\N	914607155728073577	\N	2026-12-30 16:00:00+00	2026-12-30 16:00:00+00	2026-12-31 02:40:33.232945+00	\N	t	f	2026-12-30 16:00:00+00
1	node	beta	us-central1	us-central1-a	twin	tpu-v5e	4	1	v5litepod-4	\N	565254252911588958	\N	2026-12-30 16:00:00+00	2026-12-30 16:00:00+00	2026-12-31 02:40:33.232945+00	\N	t	t	\N
2	node	beta	us-central1	us-central1-a	quiet	tpu-v5e	4	1	v5litepod-4	\N	175672838632773187	\N	2026-12-30 16:00:00+00	2026-12-30 16:00:00+00	2026-12-31 02:40:33.232945+00	\N	t	t	\N
\.


--
-- Data for Name: tpu_sample; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.tpu_sample (tpu_id, from_time, duty_cycle, tensorcore, memory, idle_seconds, busy, attribution) FROM stdin;
4	2026-12-30 16:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 16:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 17:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 18:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 19:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 20:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 21:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 22:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-30 23:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 00:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 01:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 02:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 02:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 02:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 02:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 02:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 02:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 02:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-31 02:35:00+00	\N	0	\N	\N	f	instance
3	2026-12-30 16:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 16:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 17:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 18:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 19:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 20:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 21:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 22:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-30 23:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 00:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 01:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 02:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 02:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 02:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 02:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 02:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 02:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 02:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-31 02:35:00+00	0.8	0.3	0.25	\N	t	only_node
\.


--
-- Data for Name: tpu_span; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.tpu_span (tpu_id, from_time, to_time, state, plan, labels, billed, assumed) FROM stdin;
1	2026-12-30 16:00:00+00	2026-12-31 02:40:33.232945+00	READY	on_demand	{}	t	t
1	2026-12-31 02:40:33.232945+00	\N	READY	on_demand	{}	t	f
2	2026-12-30 16:00:00+00	2026-12-31 02:40:33.232945+00	READY	on_demand	{}	t	t
2	2026-12-31 02:40:33.232945+00	\N	READY	on_demand	{}	t	f
3	2026-12-30 16:00:00+00	2026-12-31 02:40:33.232945+00	READY	on_demand	{"team": "vision"}	t	t
3	2026-12-31 02:40:33.232945+00	\N	READY	on_demand	{"team": "vision"}	t	f
4	2026-12-30 16:00:00+00	2026-12-31 02:40:33.232945+00	RUNNING	on_demand	{}	t	t
4	2026-12-31 02:40:33.232945+00	\N	RUNNING	on_demand	{}	t	f
\.


--
-- Data for Name: tpu_usage; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.tpu_usage (tpu_id, hour, busy_slots, idle_slots, duty_cycle, tensorcore, memory, idle_seconds, active_share, after_gap, attribution) FROM stdin;
4	2026-12-30 17:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-30 19:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-30 23:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-30 18:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-31 00:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-30 20:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-30 22:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-30 21:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-31 02:00:00+00	0	255	\N	0	\N	\N	0	f	instance
4	2026-12-31 01:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-30 16:00:00+00	0	4095	\N	0	\N	\N	0	t	instance
3	2026-12-31 00:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-30 18:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-30 17:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-30 23:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-30 19:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-31 02:00:00+00	255	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-30 16:00:00+00	4095	0	0.8	0.3	0.25	\N	1	t	only_node
3	2026-12-31 01:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-30 20:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-30 21:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-30 22:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
\.


--
-- Data for Name: unattributed_usage; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.unattributed_usage (project, kind, hour, zone, host, busy_slots, idle_slots, duty_cycle, tensorcore, memory, idle_seconds) FROM stdin;
beta	node	2026-12-30 22:00:00+00	us-central1-a	149726694710330102	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 21:00:00+00	us-central1-a	499446454139619530	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 19:00:00+00	us-central1-a	499446454139619530	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-31 01:00:00+00	us-central1-a	149726694710330102	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 17:00:00+00	us-central1-a	499446454139619530	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 20:00:00+00	us-central1-a	149726694710330102	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 18:00:00+00	us-central1-a	499446454139619530	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-31 02:00:00+00	us-central1-a	499446454139619530	255	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 23:00:00+00	us-central1-a	499446454139619530	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 20:00:00+00	us-central1-a	499446454139619530	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-31 02:00:00+00	us-central1-a	149726694710330102	255	0	0.5	0.05	0.25	\N
beta	node	2026-12-31 00:00:00+00	us-central1-a	499446454139619530	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 21:00:00+00	us-central1-a	149726694710330102	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-31 00:00:00+00	us-central1-a	149726694710330102	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 22:00:00+00	us-central1-a	499446454139619530	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 17:00:00+00	us-central1-a	149726694710330102	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 16:00:00+00	us-central1-a	499446454139619530	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 23:00:00+00	us-central1-a	149726694710330102	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-31 01:00:00+00	us-central1-a	499446454139619530	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 16:00:00+00	us-central1-a	149726694710330102	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 19:00:00+00	us-central1-a	149726694710330102	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-30 18:00:00+00	us-central1-a	149726694710330102	4095	0	0.5	0.05	0.25	\N
\.


--
-- Data for Name: webhook_failure; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.webhook_failure (is_failing, failures, retry_at, problem, fix) FROM stdin;
t	3	2026-03-05 10:00:00+00	HTTP 503	Wait.
\.


--
-- Name: billing_load_load_id_seq; Type: SEQUENCE SET; Schema: tco_internal; Owner: -
--

SELECT pg_catalog.setval('tco_internal.billing_load_load_id_seq', 6, true);


--
-- Name: tpu_tpu_id_seq; Type: SEQUENCE SET; Schema: tco_internal; Owner: -
--

SELECT pg_catalog.setval('tco_internal.tpu_tpu_id_seq', 4, true);


--
-- Name: pinned pinned_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pinned
    ADD CONSTRAINT pinned_pkey PRIMARY KEY (price);


--
-- Name: pinned_0 pinned_0_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pinned_0
    ADD CONSTRAINT pinned_0_pkey PRIMARY KEY (price);


--
-- Name: pinned_1 pinned_1_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.pinned_1
    ADD CONSTRAINT pinned_1_pkey PRIMARY KEY (price);


--
-- Name: pinned_price_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pinned_price_idx ON ONLY public.pinned USING hash (price);


--
-- Name: pinned_0_price_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pinned_0_price_idx ON public.pinned_0 USING hash (price);


--
-- Name: pinned_1_price_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX pinned_1_price_idx ON public.pinned_1 USING hash (price);


--
-- Name: pinned_0_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.pinned_pkey ATTACH PARTITION public.pinned_0_pkey;


--
-- Name: pinned_0_price_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.pinned_price_idx ATTACH PARTITION public.pinned_0_price_idx;


--
-- Name: pinned_1_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.pinned_pkey ATTACH PARTITION public.pinned_1_pkey;


--
-- Name: pinned_1_price_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.pinned_price_idx ATTACH PARTITION public.pinned_1_price_idx;


--
-- Name: TABLE cluster_use; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.cluster_use TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.cluster_use TO operator;


--
-- Name: TABLE job; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.job TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.job TO operator;


--
-- Name: TABLE job_period; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.job_period TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.job_period TO operator;


--
-- Name: TABLE node_down; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.node_down TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.node_down TO operator;


--
-- Name: TABLE held_job; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.held_job TO reader;
GRANT SELECT ON TABLE tco_internal.held_job TO operator;


--
-- Name: TABLE job_class; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.job_class TO reader;
GRANT SELECT ON TABLE tco_internal.job_class TO operator;


--
-- Name: TABLE telemetry_hour; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.telemetry_hour TO reader;
GRANT SELECT ON TABLE tco_internal.telemetry_hour TO operator;


--
-- Name: TABLE gcp_cursor; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.gcp_cursor TO reader;
GRANT SELECT ON TABLE tco_internal.gcp_cursor TO operator;


--
-- Name: TABLE tpu_span; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.tpu_span TO reader;
GRANT SELECT ON TABLE tco_internal.tpu_span TO operator;


--
-- Name: TABLE named_cluster; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.named_cluster TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.named_cluster TO operator;


--
-- Name: TABLE earlier_cluster; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.earlier_cluster TO reader;
GRANT SELECT ON TABLE tco_internal.earlier_cluster TO operator;


--
-- Name: TABLE cluster_history; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.cluster_history TO reader;
GRANT SELECT ON TABLE tco.cluster_history TO operator;


--
-- Name: TABLE commitment; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.commitment TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.commitment TO operator;


--
-- Name: TABLE manual_charge; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.manual_charge TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.manual_charge TO operator;


--
-- Name: TABLE billing_load; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_load TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_load TO operator;


--
-- Name: TABLE billing_part; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_part TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_part TO operator;


--
-- Name: TABLE live_part; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.live_part TO reader;
GRANT SELECT ON TABLE tco_internal.live_part TO operator;


--
-- Name: TABLE manual_row; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.manual_row TO reader;
GRANT SELECT ON TABLE tco_internal.manual_row TO operator;


--
-- Name: TABLE billed_part; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billed_part TO reader;
GRANT SELECT ON TABLE tco_internal.billed_part TO operator;


--
-- Name: TABLE cluster_period; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.cluster_period TO reader;
GRANT SELECT ON TABLE tco_internal.cluster_period TO operator;


--
-- Name: FUNCTION check_source(name text); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.check_source(name text) TO operator;


--
-- Name: TABLE showback_policy; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.showback_policy TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.showback_policy TO operator;


--
-- Name: TABLE closed_entry; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.closed_entry TO reader;
GRANT SELECT ON TABLE tco_internal.closed_entry TO operator;


--
-- Name: TABLE closed_month; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.closed_month TO reader;
GRANT SELECT ON TABLE tco_internal.closed_month TO operator;


--
-- Name: TABLE current_policy; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.current_policy TO reader;
GRANT SELECT ON TABLE tco_internal.current_policy TO operator;


--
-- Name: SEQUENCE row_number_seq; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON SEQUENCE tco_internal.row_number_seq TO reader;
GRANT SELECT ON SEQUENCE tco_internal.row_number_seq TO operator;


--
-- Name: TABLE daily_cost; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_cost TO reader;
GRANT SELECT ON TABLE tco_internal.daily_cost TO operator;


--
-- Name: TABLE daily_rate; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_rate TO reader;
GRANT SELECT ON TABLE tco_internal.daily_rate TO operator;


--
-- Name: TABLE daily_use; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_use TO reader;
GRANT SELECT ON TABLE tco_internal.daily_use TO operator;


--
-- Name: TABLE foreign_day; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.foreign_day TO reader;
GRANT SELECT ON TABLE tco_internal.foreign_day TO operator;


--
-- Name: TABLE live_conversion; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.live_conversion TO reader;
GRANT SELECT ON TABLE tco_internal.live_conversion TO operator;


--
-- Name: TABLE pool_part; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.pool_part TO reader;
GRANT SELECT ON TABLE tco_internal.pool_part TO operator;


--
-- Name: TABLE team_part; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.team_part TO reader;
GRANT SELECT ON TABLE tco_internal.team_part TO operator;


--
-- Name: TABLE live_showback; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.live_showback TO reader;
GRANT SELECT ON TABLE tco_internal.live_showback TO operator;


--
-- Name: TABLE reporting; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.reporting TO reader;
GRANT SELECT ON TABLE tco_internal.reporting TO operator;


--
-- Name: TABLE live_entry; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.live_entry TO reader;
GRANT SELECT ON TABLE tco_internal.live_entry TO operator;


--
-- Name: TABLE showback_entry; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.showback_entry TO reader;
GRANT SELECT ON TABLE tco_internal.showback_entry TO operator;


--
-- Name: TABLE report_showback; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_showback TO reader;
GRANT SELECT ON TABLE tco.report_showback TO operator;
GRANT SELECT ON TABLE tco.report_showback TO speech;


--
-- Name: FUNCTION close_month(month date); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.close_month(month date) TO operator;


--
-- Name: TABLE reader_mark; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.reader_mark TO reader;
GRANT SELECT ON TABLE tco_internal.reader_mark TO operator;


--
-- Name: TABLE team_mark; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.team_mark TO reader;
GRANT SELECT ON TABLE tco_internal.team_mark TO operator;
GRANT SELECT ON TABLE tco_internal.team_mark TO speech;


--
-- Name: TABLE grantee; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.grantee TO reader;
GRANT SELECT ON TABLE tco.grantee TO operator;


--
-- Name: PROCEDURE ingest(); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON PROCEDURE tco.ingest() TO operator;


--
-- Name: FUNCTION load_billing(source text, path oid, currency text, options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.load_billing(source text, path oid, currency text, options jsonb) TO operator;


--
-- Name: FUNCTION load_billing(source text, path text, currency text, options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.load_billing(source text, path text, currency text, options jsonb) TO operator;


--
-- Name: FUNCTION store_cluster_use(path text, object oid, options jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_cluster_use(path text, object oid, options jsonb) TO operator;


--
-- Name: FUNCTION load_cluster_use(path oid, options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.load_cluster_use(path oid, options jsonb) TO operator;


--
-- Name: FUNCTION load_cluster_use(path text, options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.load_cluster_use(path text, options jsonb) TO operator;


--
-- Name: FUNCTION store_exchange_rates(path text, object oid, options jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_exchange_rates(path text, object oid, options jsonb) TO operator;


--
-- Name: FUNCTION load_exchange_rates(path oid, options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.load_exchange_rates(path oid, options jsonb) TO operator;


--
-- Name: FUNCTION load_exchange_rates(path text, options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.load_exchange_rates(path text, options jsonb) TO operator;


--
-- Name: FUNCTION load_jobs(cluster text, path oid, options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.load_jobs(cluster text, path oid, options jsonb) TO operator;


--
-- Name: FUNCTION load_jobs(cluster text, path text, options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.load_jobs(cluster text, path text, options jsonb) TO operator;


--
-- Name: FUNCTION read_prices(path oid, provider text, options jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.read_prices(path oid, provider text, options jsonb) TO operator;


--
-- Name: FUNCTION store_prices(catalog_name text, lines tco_internal.price_line[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_prices(catalog_name text, lines tco_internal.price_line[]) TO operator;


--
-- Name: FUNCTION load_prices(catalog text, path oid, provider text, options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.load_prices(catalog text, path oid, provider text, options jsonb) TO operator;


--
-- Name: FUNCTION read_prices(path text, provider text, options jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.read_prices(path text, provider text, options jsonb) TO operator;


--
-- Name: FUNCTION load_prices(catalog text, path text, provider text, options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.load_prices(catalog text, path text, provider text, options jsonb) TO operator;


--
-- Name: FUNCTION prune_billing(before date); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.prune_billing(before date) TO operator;


--
-- Name: FUNCTION reclassify_billing(); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.reclassify_billing() TO operator;


--
-- Name: PROCEDURE refresh_reports(IN options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON PROCEDURE tco.refresh_reports(IN options jsonb) TO operator;


--
-- Name: FUNCTION reopen_month(month date); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.reopen_month(month date) TO operator;


--
-- Name: FUNCTION set_cluster(name text, definition tco.cluster, from_date date); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.set_cluster(name text, definition tco.cluster, from_date date) TO operator;


--
-- Name: TABLE offer; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.offer TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.offer TO operator;
GRANT SELECT ON TABLE tco.offer TO buyer;


--
-- Name: COLUMN offer.price; Type: ACL; Schema: tco; Owner: -
--

GRANT UPDATE(price) ON TABLE tco.offer TO buyer;


--
-- Name: FUNCTION set_price(catalog text, provider text, region text, accelerator text, plan text, price tco.price, valid_from timestamp with time zone, source text); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.set_price(catalog text, provider text, region text, accelerator text, plan text, price tco.price, valid_from timestamp with time zone, source text) TO operator;


--
-- Name: PROCEDURE sync(IN name text); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON PROCEDURE tco.sync(IN name text) TO operator;


--
-- Name: FUNCTION undo_load(load_id numeric); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.undo_load(load_id numeric) TO operator;


--
-- Name: FUNCTION unload_billing(load_id numeric); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.unload_billing(load_id numeric) TO operator;


--
-- Name: FUNCTION unload_readings(cluster text, source text); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.unload_readings(cluster text, source text) TO operator;


--
-- Name: FUNCTION add_job_period(cluster text, from_time timestamp with time zone, to_time timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.add_job_period(cluster text, from_time timestamp with time zone, to_time timestamp with time zone) TO operator;


--
-- Name: TABLE tpu; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.tpu TO reader;
GRANT SELECT ON TABLE tco_internal.tpu TO operator;


--
-- Name: FUNCTION add_tpu(seen tco_internal.sighting, at timestamp with time zone, backfill interval); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.add_tpu(seen tco_internal.sighting, at timestamp with time zone, backfill interval) TO operator;


--
-- Name: FUNCTION amortize_discounts(load bigint); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.amortize_discounts(load bigint) TO operator;


--
-- Name: FUNCTION announce(rule text, tpu_id numeric, number bigint); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.announce(rule text, tpu_id numeric, number bigint) TO operator;


--
-- Name: TABLE cloud_cluster; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.cloud_cluster TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.cloud_cluster TO operator;


--
-- Name: TABLE billing_row; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_row TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_row TO operator;


--
-- Name: TABLE list_price; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.list_price TO reader;
GRANT SELECT ON TABLE tco.list_price TO operator;


--
-- Name: TABLE reservation; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.reservation TO reader;
GRANT SELECT ON TABLE tco_internal.reservation TO operator;


--
-- Name: TABLE priced_chip; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.priced_chip TO reader;
GRANT SELECT ON TABLE tco_internal.priced_chip TO operator;


--
-- Name: TABLE finding_snooze; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.finding_snooze TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.finding_snooze TO operator;


--
-- Name: TABLE finding_threshold; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.finding_threshold TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.finding_threshold TO operator;


--
-- Name: TABLE open_finding; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.open_finding TO reader;
GRANT SELECT ON TABLE tco_internal.open_finding TO operator;


--
-- Name: TABLE running_tpu; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.running_tpu TO reader;
GRANT SELECT ON TABLE tco_internal.running_tpu TO operator;


--
-- Name: TABLE tpu_usage; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.tpu_usage TO reader;
GRANT SELECT ON TABLE tco_internal.tpu_usage TO operator;


--
-- Name: TABLE tpu_evidence; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.tpu_evidence TO reader;
GRANT SELECT ON TABLE tco_internal.tpu_evidence TO operator;


--
-- Name: TABLE tpu_verdict; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.tpu_verdict TO reader;
GRANT SELECT ON TABLE tco_internal.tpu_verdict TO operator;


--
-- Name: TABLE tpu_waste; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.tpu_waste TO reader;
GRANT SELECT ON TABLE tco_internal.tpu_waste TO operator;


--
-- Name: TABLE unused_capacity; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.unused_capacity TO reader;
GRANT SELECT ON TABLE tco_internal.unused_capacity TO operator;


--
-- Name: TABLE gcp_outage; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.gcp_outage TO reader;
GRANT SELECT ON TABLE tco_internal.gcp_outage TO operator;


--
-- Name: TABLE daily_commitment_hour; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_commitment_hour TO reader;
GRANT SELECT ON TABLE tco_internal.daily_commitment_hour TO operator;


--
-- Name: TABLE announced_finding; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.announced_finding TO reader;
GRANT SELECT ON TABLE tco_internal.announced_finding TO operator;


--
-- Name: TABLE synced_findings; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.synced_findings TO reader;
GRANT SELECT ON TABLE tco_internal.synced_findings TO operator;


--
-- Name: FUNCTION announce_findings(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.announce_findings() TO operator;


--
-- Name: TABLE anomaly_threshold; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.anomaly_threshold TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.anomaly_threshold TO operator;


--
-- Name: TABLE tpu_worker_map; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.tpu_worker_map TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.tpu_worker_map TO operator;


--
-- Name: TABLE billing_delivery; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_delivery TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_delivery TO operator;


--
-- Name: FUNCTION lock_key(key text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.lock_key(key text) TO operator;


--
-- Name: TABLE pool_name; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.pool_name TO reader;
GRANT SELECT ON TABLE tco_internal.pool_name TO operator;


--
-- Name: FUNCTION begin_jobs(cluster text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.begin_jobs(cluster text) TO operator;


--
-- Name: TABLE billing_source; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_source TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_source TO operator;


--
-- Name: FUNCTION claim_source(source text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.claim_source(source text) TO operator;


--
-- Name: FUNCTION require_latest(relation regclass, condition text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.require_latest(relation regclass, condition text) TO operator;


--
-- Name: TABLE accelerator_rule; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.accelerator_rule TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.accelerator_rule TO operator;


--
-- Name: FUNCTION begin_load(source text, path text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.begin_load(source text, path text) TO operator;


--
-- Name: FUNCTION begin_pass(at timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.begin_pass(at timestamp with time zone) TO operator;


--
-- Name: FUNCTION webhook_retry_at(failures integer, asked_seconds numeric); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.webhook_retry_at(failures integer, asked_seconds numeric) TO operator;


--
-- Name: TABLE webhook_failure; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.webhook_failure TO reader;
GRANT SELECT ON TABLE tco_internal.webhook_failure TO operator;


--
-- Name: FUNCTION begin_post(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.begin_post() TO operator;


--
-- Name: TABLE gcp_scope; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.gcp_scope TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.gcp_scope TO operator;


--
-- Name: TABLE source; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.source TO reader;
GRANT SELECT ON TABLE tco.source TO operator;


--
-- Name: TABLE every_source; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.every_source TO reader;
GRANT SELECT ON TABLE tco_internal.every_source TO operator;


--
-- Name: TABLE source_log; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.source_log TO reader;
GRANT SELECT ON TABLE tco_internal.source_log TO operator;


--
-- Name: TABLE source_state; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.source_state TO reader;
GRANT SELECT ON TABLE tco_internal.source_state TO operator;


--
-- Name: FUNCTION begin_sync(source text, definition text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.begin_sync(source text, definition text) TO operator;


--
-- Name: TABLE counted_row; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.counted_row TO reader;
GRANT SELECT ON TABLE tco_internal.counted_row TO operator;


--
-- Name: TABLE expected_cost; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.expected_cost TO reader;
GRANT SELECT ON TABLE tco_internal.expected_cost TO operator;


--
-- Name: TABLE daily_part; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_part TO reader;
GRANT SELECT ON TABLE tco_internal.daily_part TO operator;


--
-- Name: TABLE charge; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.charge TO reader;
GRANT SELECT ON TABLE tco_internal.charge TO operator;


--
-- Name: TABLE ledger_charge; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.ledger_charge TO reader;
GRANT SELECT ON TABLE tco_internal.ledger_charge TO operator;


--
-- Name: TABLE live_month; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.live_month TO reader;
GRANT SELECT ON TABLE tco_internal.live_month TO operator;


--
-- Name: TABLE cluster_facts; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.cluster_facts TO reader;
GRANT SELECT ON TABLE tco_internal.cluster_facts TO operator;


--
-- Name: TABLE catalog_rent; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.catalog_rent TO reader;
GRANT SELECT ON TABLE tco_internal.catalog_rent TO operator;


--
-- Name: TABLE daily_rent; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_rent TO reader;
GRANT SELECT ON TABLE tco_internal.daily_rent TO operator;


--
-- Name: TABLE going_rent; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.going_rent TO reader;
GRANT SELECT ON TABLE tco_internal.going_rent TO operator;


--
-- Name: FUNCTION claim_load(number numeric); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.claim_load(number numeric) TO operator;


--
-- Name: FUNCTION claim_reports(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.claim_reports() TO operator;


--
-- Name: FUNCTION close_prices(catalog_name text, chosen tco_internal.price_line[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.close_prices(catalog_name text, chosen tco_internal.price_line[]) TO operator;


--
-- Name: TABLE rolled_day; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.rolled_day TO reader;
GRANT SELECT ON TABLE tco_internal.rolled_day TO operator;


--
-- Name: TABLE daily_demand; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_demand TO reader;
GRANT SELECT ON TABLE tco_internal.daily_demand TO operator;


--
-- Name: TABLE daily_commitment; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_commitment TO reader;
GRANT SELECT ON TABLE tco_internal.daily_commitment TO operator;


--
-- Name: TABLE daily_reconciliation; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_reconciliation TO reader;
GRANT SELECT ON TABLE tco_internal.daily_reconciliation TO operator;


--
-- Name: FUNCTION corrected_from(new_load bigint, old_load bigint); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.corrected_from(new_load bigint, old_load bigint) TO operator;


--
-- Name: TABLE billing_file; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_file TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_file TO operator;


--
-- Name: TABLE billing; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.billing TO reader;
GRANT SELECT ON TABLE tco.billing TO operator;


--
-- Name: TABLE shipped_rule; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.shipped_rule TO reader;
GRANT SELECT ON TABLE tco_internal.shipped_rule TO operator;


--
-- Name: TABLE ordered_rule; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.ordered_rule TO reader;
GRANT SELECT ON TABLE tco_internal.ordered_rule TO operator;


--
-- Name: TABLE exclusion; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.exclusion TO reader;
GRANT SELECT ON TABLE tco_internal.exclusion TO operator;


--
-- Name: TABLE prepaid_fee; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.prepaid_fee TO reader;
GRANT SELECT ON TABLE tco_internal.prepaid_fee TO operator;


--
-- Name: TABLE prepaid_day; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.prepaid_day TO reader;
GRANT SELECT ON TABLE tco_internal.prepaid_day TO operator;


--
-- Name: TABLE prepaid_block; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.prepaid_block TO reader;
GRANT SELECT ON TABLE tco_internal.prepaid_block TO operator;


--
-- Name: TABLE daily_service; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_service TO reader;
GRANT SELECT ON TABLE tco_internal.daily_service TO operator;


--
-- Name: TABLE exchange_rate; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.exchange_rate TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.exchange_rate TO operator;


--
-- Name: TABLE cluster_rent; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.cluster_rent TO reader;
GRANT SELECT ON TABLE tco_internal.cluster_rent TO operator;


--
-- Name: TABLE changed_day; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.changed_day TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.changed_day TO operator;


--
-- Name: TABLE anomaly; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.anomaly TO reader;
GRANT SELECT ON TABLE tco_internal.anomaly TO operator;


--
-- Name: TABLE judged_day; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.judged_day TO reader;
GRANT SELECT ON TABLE tco_internal.judged_day TO operator;


--
-- Name: TABLE unjudged_day; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.unjudged_day TO reader;
GRANT SELECT ON TABLE tco_internal.unjudged_day TO operator;


--
-- Name: FUNCTION delete_referenced(new_load bigint, earlier tco_internal.live_month, starts tstzrange); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.delete_referenced(new_load bigint, earlier tco_internal.live_month, starts tstzrange) TO operator;


--
-- Name: FUNCTION delete_repeats(new_load bigint, old_loads bigint[], month date, starts tstzrange, exports tstzrange); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.delete_repeats(new_load bigint, old_loads bigint[], month date, starts tstzrange, exports tstzrange) TO operator;


--
-- Name: FUNCTION delete_span(held tco_internal.live_month, span tstzrange); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.delete_span(held tco_internal.live_month, span tstzrange) TO operator;


--
-- Name: FUNCTION delete_tpu(which bigint, at timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.delete_tpu(which bigint, at timestamp with time zone) TO operator;


--
-- Name: TABLE billing_warning; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_warning TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_warning TO operator;


--
-- Name: TABLE last_delivery; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.last_delivery TO reader;
GRANT SELECT ON TABLE tco_internal.last_delivery TO operator;


--
-- Name: TABLE source_schedule; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.source_schedule TO reader;
GRANT SELECT ON TABLE tco_internal.source_schedule TO operator;


--
-- Name: TABLE pod; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.pod TO reader;
GRANT SELECT ON TABLE tco_internal.pod TO operator;


--
-- Name: TABLE reported_use; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.reported_use TO reader;
GRANT SELECT ON TABLE tco_internal.reported_use TO operator;


--
-- Name: TABLE ingest_log; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.ingest_log TO reader;
GRANT SELECT ON TABLE tco_internal.ingest_log TO operator;


--
-- Name: TABLE ingest_run; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.ingest_run TO reader;
GRANT SELECT ON TABLE tco.ingest_run TO operator;


--
-- Name: TABLE last_refresh; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.last_refresh TO reader;
GRANT SELECT ON TABLE tco_internal.last_refresh TO operator;


--
-- Name: TABLE report_freshness; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_freshness TO reader;
GRANT SELECT ON TABLE tco.report_freshness TO operator;
GRANT SELECT ON TABLE tco.report_freshness TO speech;


--
-- Name: TABLE source_run; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.source_run TO reader;
GRANT SELECT ON TABLE tco.source_run TO operator;


--
-- Name: TABLE source_trouble; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.source_trouble TO reader;
GRANT SELECT ON TABLE tco_internal.source_trouble TO operator;


--
-- Name: TABLE unamortized_month; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.unamortized_month TO reader;
GRANT SELECT ON TABLE tco_internal.unamortized_month TO operator;


--
-- Name: TABLE team_rule; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.team_rule TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.team_rule TO operator;


--
-- Name: TABLE accelerator; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.accelerator TO reader;
GRANT SELECT ON TABLE tco.accelerator TO operator;


--
-- Name: FUNCTION end_span(which bigint, at timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.end_span(which bigint, at timestamp with time zone) TO operator;


--
-- Name: FUNCTION expire_days(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.expire_days() TO operator;


--
-- Name: FUNCTION fail_post(new_problem text, new_fix text, asked_seconds numeric); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.fail_post(new_problem text, new_fix text, asked_seconds numeric) TO operator;


--
-- Name: FUNCTION find_tpu(seen tco_internal.sighting); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.find_tpu(seen tco_internal.sighting) TO operator;


--
-- Name: FUNCTION finish_load(load bigint, load_format text, replace text, given_currency text, days date[], load_notes text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.finish_load(load bigint, load_format text, replace text, given_currency text, days date[], load_notes text) TO operator;


--
-- Name: TABLE tpu_sample; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.tpu_sample TO reader;
GRANT SELECT ON TABLE tco_internal.tpu_sample TO operator;


--
-- Name: FUNCTION finish_pass(retention interval); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.finish_pass(retention interval) TO operator;


--
-- Name: TABLE alert; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.alert TO reader;
GRANT SELECT ON TABLE tco_internal.alert TO operator;


--
-- Name: FUNCTION finish_post(alert_ids bigint[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.finish_post(alert_ids bigint[]) TO operator;


--
-- Name: FUNCTION finish_sync(source text, status text, has_stored boolean, rows bigint, requests integer, problem text, fix text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.finish_sync(source text, status text, has_stored boolean, rows bigint, requests integer, problem text, fix text) TO operator;


--
-- Name: FUNCTION freeze_month(month date); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.freeze_month(month date) TO operator;


--
-- Name: TABLE counted_telemetry; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.counted_telemetry TO reader;
GRANT SELECT ON TABLE tco_internal.counted_telemetry TO operator;


--
-- Name: TABLE billing_inbox; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_inbox TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_inbox TO operator;


--
-- Name: TABLE budget; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.budget TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.budget TO operator;


--
-- Name: TABLE budget_cost; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.budget_cost TO reader;
GRANT SELECT ON TABLE tco_internal.budget_cost TO operator;


--
-- Name: TABLE budgeted_month; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.budgeted_month TO reader;
GRANT SELECT ON TABLE tco_internal.budgeted_month TO operator;


--
-- Name: FUNCTION keep_budget_costs(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.keep_budget_costs() TO operator;


--
-- Name: FUNCTION keep_for_undo(load bigint, replaced_rows bigint); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.keep_for_undo(load bigint, replaced_rows bigint) TO operator;


--
-- Name: TABLE closed_rate; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.closed_rate TO reader;
GRANT SELECT ON TABLE tco_internal.closed_rate TO operator;


--
-- Name: FUNCTION keep_rates(month date); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.keep_rates(month date) TO operator;


--
-- Name: FUNCTION keep_late_rates(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.keep_late_rates() TO operator;


--
-- Name: FUNCTION latest_job_time(cluster text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.latest_job_time(cluster text) TO operator;


--
-- Name: FUNCTION latest_value(query text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.latest_value(query text) TO operator;


--
-- Name: FUNCTION learn_project(project_number text, project_id text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.learn_project(project_number text, project_id text) TO operator;


--
-- Name: FUNCTION log_step(pass_at timestamp with time zone, step text, scope text, started_at timestamp with time zone, status text, rows bigint, requests integer, problem text, message text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.log_step(pass_at timestamp with time zone, step text, scope text, started_at timestamp with time zone, status text, rows bigint, requests integer, problem text, message text) TO operator;


--
-- Name: FUNCTION merge_azure(load bigint); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.merge_azure(load bigint) TO operator;


--
-- Name: FUNCTION merge_azure_month(bill text, month date); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.merge_azure_month(bill text, month date) TO operator;


--
-- Name: FUNCTION merge_azure(load bigint, deleted tco_internal.deletion[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.merge_azure(load bigint, deleted tco_internal.deletion[]) TO operator;


--
-- Name: FUNCTION merge_jobs(attempts tco.job[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.merge_jobs(attempts tco.job[]) TO operator;


--
-- Name: FUNCTION merge_node_events(events tco.node_down[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.merge_node_events(events tco.node_down[]) TO operator;


--
-- Name: FUNCTION note_change(origin text, days date[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.note_change(origin text, days date[]) TO operator;


--
-- Name: FUNCTION set_cursor(step text, place text, at timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.set_cursor(step text, place text, at timestamp with time zone) TO operator;


--
-- Name: FUNCTION note_listing(step text, place text, at timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.note_listing(step text, place text, at timestamp with time zone) TO operator;


--
-- Name: FUNCTION note_period(from_time timestamp with time zone, to_time timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.note_period(from_time timestamp with time zone, to_time timestamp with time zone) TO operator;


--
-- Name: FUNCTION note_stale_days(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.note_stale_days() TO operator;


--
-- Name: FUNCTION operator_mark(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.operator_mark() TO operator;


--
-- Name: FUNCTION place_hosts(of_source text, from_time timestamp with time zone, to_time timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.place_hosts(of_source text, from_time timestamp with time zone, to_time timestamp with time zone) TO operator;


--
-- Name: FUNCTION place_hosts_on(source text, days date[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.place_hosts_on(source text, days date[]) TO operator;


--
-- Name: FUNCTION prune_load(held tco_internal.live_month, prunable tstzmultirange); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.prune_load(held tco_internal.live_month, prunable tstzmultirange) TO operator;


--
-- Name: FUNCTION raise_alerts(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.raise_alerts() TO operator;


--
-- Name: FUNCTION read_cluster_use(path oid, options jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.read_cluster_use(path oid, options jsonb) TO operator;


--
-- Name: FUNCTION read_cluster_use(path text, options jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.read_cluster_use(path text, options jsonb) TO operator;


--
-- Name: FUNCTION read_exchange_rates(path oid, options jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.read_exchange_rates(path oid, options jsonb) TO operator;


--
-- Name: FUNCTION read_exchange_rates(path text, options jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.read_exchange_rates(path text, options jsonb) TO operator;


--
-- Name: TABLE billing_replaced_row; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_replaced_row TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_replaced_row TO operator;


--
-- Name: FUNCTION reclassify_replaced(load bigint); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.reclassify_replaced(load bigint) TO operator;


--
-- Name: FUNCTION record_deletions(deleted tco_internal.deletion[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.record_deletions(deleted tco_internal.deletion[]) TO operator;


--
-- Name: FUNCTION warn_if_less(load bigint, deleted tco_internal.deletion[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.warn_if_less(load bigint, deleted tco_internal.deletion[]) TO operator;


--
-- Name: FUNCTION warn_if_older(fresh tco_internal.live_month); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.warn_if_older(fresh tco_internal.live_month) TO operator;


--
-- Name: FUNCTION warn_if_repeated(fresh tco_internal.live_month); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.warn_if_repeated(fresh tco_internal.live_month) TO operator;


--
-- Name: FUNCTION warn_of_snapshots(fresh tco_internal.live_month); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.warn_of_snapshots(fresh tco_internal.live_month) TO operator;


--
-- Name: FUNCTION record_warnings(load bigint, deleted tco_internal.deletion[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.record_warnings(load bigint, deleted tco_internal.deletion[]) TO operator;


--
-- Name: FUNCTION refresh_findings(last_inputs bigint[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.refresh_findings(last_inputs bigint[]) TO operator;


--
-- Name: FUNCTION refresh_step(rebuild boolean); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.refresh_step(rebuild boolean) TO operator;


--
-- Name: FUNCTION remove_load(load tco_internal.billing_load); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.remove_load(load tco_internal.billing_load) TO operator;


--
-- Name: FUNCTION replace_file(new tco_internal.billing_delivery); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.replace_file(new tco_internal.billing_delivery) TO operator;


--
-- Name: FUNCTION replace_month(fresh tco_internal.live_month, replace text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.replace_month(fresh tco_internal.live_month, replace text) TO operator;


--
-- Name: FUNCTION replace_period(new tco_internal.billing_delivery); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.replace_period(new tco_internal.billing_delivery) TO operator;


--
-- Name: FUNCTION set_month_aside(new_load bigint, held tco_internal.live_month); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.set_month_aside(new_load bigint, held tco_internal.live_month) TO operator;


--
-- Name: FUNCTION replace_series(new tco_internal.billing_delivery); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.replace_series(new tco_internal.billing_delivery) TO operator;


--
-- Name: TABLE unattributed_usage; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.unattributed_usage TO reader;
GRANT SELECT ON TABLE tco_internal.unattributed_usage TO operator;


--
-- Name: FUNCTION replace_usage(in_project text, of_kind text, window_from timestamp with time zone, window_to timestamp with time zone, samples tco_internal.tpu_sample[], hours tco_internal.tpu_usage[], strays tco_internal.unattributed_usage[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.replace_usage(in_project text, of_kind text, window_from timestamp with time zone, window_to timestamp with time zone, samples tco_internal.tpu_sample[], hours tco_internal.tpu_usage[], strays tco_internal.unattributed_usage[]) TO operator;


--
-- Name: FUNCTION reread_usage(project text, kind text, from_time timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.reread_usage(project text, kind text, from_time timestamp with time zone) TO operator;


--
-- Name: FUNCTION respread_discounts(load bigint); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.respread_discounts(load bigint) TO operator;


--
-- Name: FUNCTION restate(fresh tco_internal.live_month, new tco_internal.statement, earlier tco_internal.live_month); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.restate(fresh tco_internal.live_month, new tco_internal.statement, earlier tco_internal.live_month) TO operator;


--
-- Name: FUNCTION restore_replaced(load bigint); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.restore_replaced(load bigint) TO operator;


--
-- Name: FUNCTION roll_up(the_day date); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.roll_up(the_day date) TO operator;


--
-- Name: FUNCTION roll_up_stale_days(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.roll_up_stale_days() TO operator;


--
-- Name: FUNCTION save_progress(source text, old_definition text, new_cursor jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.save_progress(source text, old_definition text, new_cursor jsonb) TO operator;


--
-- Name: FUNCTION see_tpu(seen tco_internal.sighting, from_assets boolean, at timestamp with time zone, backfill interval); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.see_tpu(seen tco_internal.sighting, from_assets boolean, at timestamp with time zone, backfill interval) TO operator;


--
-- Name: FUNCTION set_aside(new_load bigint, held tco_internal.statement, span tstzrange, subscriptions text[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.set_aside(new_load bigint, held tco_internal.statement, span tstzrange, subscriptions text[]) TO operator;


--
-- Name: FUNCTION set_aside_accounts(new_load bigint, earlier tco_internal.live_month, span tstzrange, by_sub_account boolean, resource_group text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.set_aside_accounts(new_load bigint, earlier tco_internal.live_month, span tstzrange, by_sub_account boolean, resource_group text) TO operator;


--
-- Name: FUNCTION set_rows_aside(new_load bigint, places tid[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.set_rows_aside(new_load bigint, places tid[]) TO operator;


--
-- Name: FUNCTION spread_discounts(loads bigint[], months date[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.spread_discounts(loads bigint[], months date[]) TO operator;


--
-- Name: FUNCTION start_or_stop(known tco_internal.tpu, at timestamp with time zone, new_state text, plan text, labels jsonb, bills boolean, assumed boolean); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.start_or_stop(known tco_internal.tpu, at timestamp with time zone, new_state text, plan text, labels jsonb, bills boolean, assumed boolean) TO operator;


--
-- Name: FUNCTION start_span(which bigint, at timestamp with time zone, state text, plan text, labels jsonb, billed boolean, assumed boolean); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.start_span(which bigint, at timestamp with time zone, state text, plan text, labels jsonb, billed boolean, assumed boolean) TO operator;


--
-- Name: FUNCTION store_assets(scope text, at timestamp with time zone, backfill interval, tpus jsonb, reservations jsonb, complete boolean); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_assets(scope text, at timestamp with time zone, backfill interval, tpus jsonb, reservations jsonb, complete boolean) TO operator;


--
-- Name: FUNCTION store_nodes(asked_as text, at timestamp with time zone, backfill interval, nodes jsonb, complete boolean, unreachable jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_nodes(asked_as text, at timestamp with time zone, backfill interval, nodes jsonb, complete boolean, unreachable jsonb) TO operator;


--
-- Name: FUNCTION store_outages(source_name text, cluster_name text, at_time bigint, outages jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_outages(source_name text, cluster_name text, at_time bigint, outages jsonb) TO operator;


--
-- Name: FUNCTION store_price(catalog_name text, line tco_internal.price_line, is_first boolean); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_price(catalog_name text, line tco_internal.price_line, is_first boolean) TO operator;


--
-- Name: FUNCTION store_projects(scope text, projects jsonb, complete boolean); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_projects(scope text, projects jsonb, complete boolean) TO operator;


--
-- Name: FUNCTION store_skus(service text, at timestamp with time zone, chips integer, skus jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_skus(service text, at timestamp with time zone, chips integer, skus jsonb) TO operator;


--
-- Name: TABLE telemetry; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.telemetry TO reader;
GRANT SELECT ON TABLE tco_internal.telemetry TO operator;


--
-- Name: FUNCTION store_telemetry(readings tco_internal.telemetry[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_telemetry(readings tco_internal.telemetry[]) TO operator;


--
-- Name: FUNCTION store_tokens(source_name text, cluster_name text, start bigint, counters jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_tokens(source_name text, cluster_name text, start bigint, counters jsonb) TO operator;


--
-- Name: FUNCTION store_usage(in_project text, of_kind text, window_from timestamp with time zone, window_to timestamp with time zone, retention interval, readings tco_internal.reading[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_usage(in_project text, of_kind text, window_from timestamp with time zone, window_to timestamp with time zone, retention interval, readings tco_internal.reading[]) TO operator;


--
-- Name: TABLE token_use; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.token_use TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.token_use TO operator;


--
-- Name: FUNCTION warn_if_redated(load bigint); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.warn_if_redated(load bigint) TO operator;


--
-- Name: FUNCTION warn_if_reissued(fresh tco_internal.live_month); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.warn_if_reissued(fresh tco_internal.live_month) TO operator;


--
-- Name: FUNCTION warn_of_addition(new tco_internal.statement, old tco_internal.statement); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.warn_of_addition(new tco_internal.statement, old tco_internal.statement) TO operator;


--
-- Name: TABLE daily_model; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_model TO reader;
GRANT SELECT ON TABLE tco_internal.daily_model TO operator;


--
-- Name: TABLE daily_namespace; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_namespace TO reader;
GRANT SELECT ON TABLE tco_internal.daily_namespace TO operator;


--
-- Name: TABLE team_token; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.team_token TO reader;
GRANT SELECT ON TABLE tco_internal.team_token TO operator;


--
-- Name: TABLE model_weight; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.model_weight TO reader;
GRANT SELECT ON TABLE tco_internal.model_weight TO operator;


--
-- Name: TABLE open_alert; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.open_alert TO reader;
GRANT SELECT ON TABLE tco_internal.open_alert TO operator;


--
-- Name: TABLE alert; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.alert TO reader;
GRANT SELECT ON TABLE tco.alert TO operator;
GRANT SELECT ON TABLE tco.alert TO speech;


--
-- Name: TABLE billing_load; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.billing_load TO reader;
GRANT SELECT ON TABLE tco.billing_load TO operator;


--
-- Name: TABLE billing_unmatched; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.billing_unmatched TO reader;
GRANT SELECT ON TABLE tco.billing_unmatched TO operator;


--
-- Name: TABLE closed_month; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.closed_month TO reader;
GRANT SELECT ON TABLE tco.closed_month TO operator;


--
-- Name: TABLE commitment_hour; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.commitment_hour TO reader;
GRANT SELECT ON TABLE tco.commitment_hour TO operator;


--
-- Name: TABLE source_status; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.source_status TO reader;
GRANT SELECT ON TABLE tco.source_status TO operator;


--
-- Name: TABLE ingest_status; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.ingest_status TO reader;
GRANT SELECT ON TABLE tco.ingest_status TO operator;


--
-- Name: TABLE ledger; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.ledger TO reader;
GRANT SELECT ON TABLE tco.ledger TO operator;


--
-- Name: TABLE paid_rate; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.paid_rate TO reader;
GRANT SELECT ON TABLE tco.paid_rate TO operator;


--
-- Name: TABLE reconciliation; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.reconciliation TO reader;
GRANT SELECT ON TABLE tco.reconciliation TO operator;


--
-- Name: TABLE report_advice; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_advice TO reader;
GRANT SELECT ON TABLE tco.report_advice TO operator;
GRANT SELECT ON TABLE tco.report_advice TO speech;


--
-- Name: TABLE report_anomaly; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_anomaly TO reader;
GRANT SELECT ON TABLE tco.report_anomaly TO operator;
GRANT SELECT ON TABLE tco.report_anomaly TO speech;


--
-- Name: TABLE report_budget; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_budget TO reader;
GRANT SELECT ON TABLE tco.report_budget TO operator;
GRANT SELECT ON TABLE tco.report_budget TO speech;


--
-- Name: TABLE measured_cluster; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.measured_cluster TO reader;
GRANT SELECT ON TABLE tco_internal.measured_cluster TO operator;


--
-- Name: TABLE recent_energy; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.recent_energy TO reader;
GRANT SELECT ON TABLE tco_internal.recent_energy TO operator;


--
-- Name: TABLE report_cluster; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_cluster TO reader;
GRANT SELECT ON TABLE tco.report_cluster TO operator;
GRANT SELECT ON TABLE tco.report_cluster TO speech;


--
-- Name: TABLE report_commitment; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_commitment TO reader;
GRANT SELECT ON TABLE tco.report_commitment TO operator;
GRANT SELECT ON TABLE tco.report_commitment TO speech;


--
-- Name: TABLE report_commitment_use; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_commitment_use TO reader;
GRANT SELECT ON TABLE tco.report_commitment_use TO operator;
GRANT SELECT ON TABLE tco.report_commitment_use TO speech;


--
-- Name: TABLE report_cost_change; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_cost_change TO reader;
GRANT SELECT ON TABLE tco.report_cost_change TO operator;
GRANT SELECT ON TABLE tco.report_cost_change TO speech;


--
-- Name: TABLE report_daily_cost; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_daily_cost TO reader;
GRANT SELECT ON TABLE tco.report_daily_cost TO operator;
GRANT SELECT ON TABLE tco.report_daily_cost TO speech;


--
-- Name: TABLE report_daily_use; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_daily_use TO reader;
GRANT SELECT ON TABLE tco.report_daily_use TO operator;
GRANT SELECT ON TABLE tco.report_daily_use TO speech;


--
-- Name: TABLE report_depreciation; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_depreciation TO reader;
GRANT SELECT ON TABLE tco.report_depreciation TO operator;
GRANT SELECT ON TABLE tco.report_depreciation TO speech;


--
-- Name: TABLE report_finding; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_finding TO reader;
GRANT SELECT ON TABLE tco.report_finding TO operator;
GRANT SELECT ON TABLE tco.report_finding TO speech;


--
-- Name: TABLE report_forecast; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_forecast TO reader;
GRANT SELECT ON TABLE tco.report_forecast TO operator;
GRANT SELECT ON TABLE tco.report_forecast TO speech;


--
-- Name: TABLE webhook_doubt; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.webhook_doubt TO reader;
GRANT SELECT ON TABLE tco_internal.webhook_doubt TO operator;


--
-- Name: TABLE report_health; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_health TO reader;
GRANT SELECT ON TABLE tco.report_health TO operator;
GRANT SELECT ON TABLE tco.report_health TO speech;


--
-- Name: TABLE report_job; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_job TO reader;
GRANT SELECT ON TABLE tco.report_job TO operator;
GRANT SELECT ON TABLE tco.report_job TO speech;


--
-- Name: TABLE report_job_state; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_job_state TO reader;
GRANT SELECT ON TABLE tco.report_job_state TO operator;
GRANT SELECT ON TABLE tco.report_job_state TO speech;


--
-- Name: TABLE month_to_date; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.month_to_date TO reader;
GRANT SELECT ON TABLE tco_internal.month_to_date TO operator;


--
-- Name: TABLE report_month_to_date; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_month_to_date TO reader;
GRANT SELECT ON TABLE tco.report_month_to_date TO operator;
GRANT SELECT ON TABLE tco.report_month_to_date TO speech;


--
-- Name: TABLE report_projection; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_projection TO reader;
GRANT SELECT ON TABLE tco.report_projection TO operator;
GRANT SELECT ON TABLE tco.report_projection TO speech;


--
-- Name: TABLE report_reconciliation; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_reconciliation TO reader;
GRANT SELECT ON TABLE tco.report_reconciliation TO operator;
GRANT SELECT ON TABLE tco.report_reconciliation TO speech;


--
-- Name: TABLE report_rent_curve; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_rent_curve TO reader;
GRANT SELECT ON TABLE tco.report_rent_curve TO operator;
GRANT SELECT ON TABLE tco.report_rent_curve TO speech;


--
-- Name: TABLE report_token_cost; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_token_cost TO reader;
GRANT SELECT ON TABLE tco.report_token_cost TO operator;
GRANT SELECT ON TABLE tco.report_token_cost TO speech;


--
-- Name: TABLE report_trust; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_trust TO reader;
GRANT SELECT ON TABLE tco.report_trust TO operator;
GRANT SELECT ON TABLE tco.report_trust TO speech;


--
-- Name: TABLE showback_part; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.showback_part TO reader;
GRANT SELECT ON TABLE tco.showback_part TO operator;


--
-- Name: TABLE team_grant; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.team_grant TO reader;
GRANT SELECT ON TABLE tco_internal.team_grant TO operator;


--
-- Name: TABLE team_grant; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.team_grant TO reader;
GRANT SELECT ON TABLE tco.team_grant TO operator;


--
-- Name: TABLE tpu; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.tpu TO reader;
GRANT SELECT ON TABLE tco.tpu TO operator;


--
-- Name: TABLE tpu_finding; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.tpu_finding TO reader;
GRANT SELECT ON TABLE tco.tpu_finding TO operator;


--
-- Name: TABLE tpu_history; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.tpu_history TO reader;
GRANT SELECT ON TABLE tco.tpu_history TO operator;


--
-- Name: TABLE tpu_hour; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.tpu_hour TO reader;
GRANT SELECT ON TABLE tco.tpu_hour TO operator;


--
-- Name: TABLE tpu_sample; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.tpu_sample TO reader;
GRANT SELECT ON TABLE tco.tpu_sample TO operator;


--
-- Name: TABLE tpu_utilization; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.tpu_utilization TO reader;
GRANT SELECT ON TABLE tco.tpu_utilization TO operator;


--
-- Name: TABLE alert_cause; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.alert_cause TO reader;
GRANT SELECT ON TABLE tco_internal.alert_cause TO operator;


--
-- Name: SEQUENCE billing_load_load_id_seq; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON SEQUENCE tco_internal.billing_load_load_id_seq TO reader;
GRANT SELECT,USAGE ON SEQUENCE tco_internal.billing_load_load_id_seq TO operator;


--
-- Name: TABLE billing_manifest; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_manifest TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_manifest TO operator;


--
-- Name: TABLE billing_undo; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_undo TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_undo TO operator;


--
-- Name: TABLE current_input; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.current_input TO reader;
GRANT SELECT ON TABLE tco_internal.current_input TO operator;


--
-- Name: TABLE daily_account; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_account TO reader;
GRANT SELECT ON TABLE tco_internal.daily_account TO operator;


--
-- Name: TABLE gcp_project; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.gcp_project TO reader;
GRANT SELECT ON TABLE tco_internal.gcp_project TO operator;


--
-- Name: TABLE long_tpu_charge; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.long_tpu_charge TO reader;
GRANT SELECT ON TABLE tco_internal.long_tpu_charge TO operator;


--
-- Name: TABLE open_entry; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.open_entry TO reader;
GRANT SELECT ON TABLE tco_internal.open_entry TO operator;


--
-- Name: TABLE privilege; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.privilege TO reader;
GRANT SELECT ON TABLE tco_internal.privilege TO operator;


--
-- Name: TABLE report_lock; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.report_lock TO reader;
GRANT SELECT ON TABLE tco_internal.report_lock TO operator;


--
-- Name: TABLE rollup_input; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.rollup_input TO reader;
GRANT SELECT ON TABLE tco_internal.rollup_input TO operator;


--
-- Name: TABLE serving_pod; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.serving_pod TO reader;
GRANT SELECT ON TABLE tco_internal.serving_pod TO operator;


--
-- Name: TABLE stale_day; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.stale_day TO reader;
GRANT SELECT ON TABLE tco_internal.stale_day TO operator;


--
-- Name: SEQUENCE tpu_tpu_id_seq; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON SEQUENCE tco_internal.tpu_tpu_id_seq TO reader;
GRANT SELECT ON SEQUENCE tco_internal.tpu_tpu_id_seq TO operator;


--
-- Name: TABLE watched_project; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.watched_project TO reader;
GRANT SELECT ON TABLE tco_internal.watched_project TO operator;


--
-- Name: FUNCTION usage_to_read(at timestamp with time zone, backfill interval); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.usage_to_read(at timestamp with time zone, backfill interval) TO operator;


--
-- PostgreSQL database dump complete
--


