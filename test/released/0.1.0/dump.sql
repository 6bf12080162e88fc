SELECT 'CREATE ROLE buyer' WHERE to_regrole('buyer') IS NULL \gexec
SELECT 'CREATE ROLE operator' WHERE to_regrole('operator') IS NULL \gexec
SELECT 'CREATE ROLE reader' WHERE to_regrole('reader') IS NULL \gexec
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
-- Data for Name: cluster_use; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.cluster_use (cluster, hour, team, allocated_chip_hours, busy_chip_hours, down_chip_hours) FROM stdin;
hall-a	2026-03-04 10:00:00+00	Zürich	256	\N	0
hall-a	2026-03-04 10:00:00+00	\N	0	0	16
hall-b	2026-12-24 23:00:00+00	speech	7	1	0.5
hall-b	2026-12-24 22:00:00+00	speech	7	2	0.5
hall-b	2026-12-24 21:00:00+00	speech	7	3	0.5
hall-b	2026-12-24 20:00:00+00	speech	7	4	0.5
hall-b	2026-12-24 19:00:00+00	speech	7	5	0.5
hall-b	2026-12-24 18:00:00+00	speech	7	6	0.5
hall-b	2026-12-24 17:00:00+00	speech	7	0	0.5
hall-b	2026-12-24 16:00:00+00	speech	7	1	0.5
hall-b	2026-12-24 15:00:00+00	speech	7	2	0.5
hall-b	2026-12-24 14:00:00+00	speech	7	3	0.5
hall-b	2026-12-24 13:00:00+00	speech	7	4	0.5
hall-b	2026-12-24 12:00:00+00	speech	7	5	0.5
hall-b	2026-12-24 11:00:00+00	speech	7	6	0.5
hall-b	2026-12-24 10:00:00+00	speech	7	0	0.5
hall-b	2026-12-24 09:00:00+00	speech	7	1	0.5
hall-b	2026-12-24 08:00:00+00	speech	7	2	0.5
hall-b	2026-12-24 07:00:00+00	speech	7	3	0.5
hall-b	2026-12-24 06:00:00+00	speech	7	4	0.5
hall-b	2026-12-24 05:00:00+00	speech	7	5	0.5
hall-b	2026-12-24 04:00:00+00	speech	7	6	0.5
hall-b	2026-12-24 03:00:00+00	speech	7	0	0.5
hall-b	2026-12-24 02:00:00+00	speech	7	1	0.5
hall-b	2026-12-24 01:00:00+00	speech	7	2	0.5
hall-b	2026-12-24 00:00:00+00	speech	7	3	0.5
hall-b	2026-12-23 23:00:00+00	speech	7	4	0.5
hall-b	2026-12-23 22:00:00+00	speech	7	5	0.5
hall-b	2026-12-23 21:00:00+00	speech	7	6	0.5
hall-b	2026-12-23 20:00:00+00	speech	7	0	0.5
hall-b	2026-12-23 19:00:00+00	speech	7	1	0.5
hall-b	2026-12-23 18:00:00+00	speech	7	2	0.5
hall-a	2026-03-04 10:00:00+00	search	1024	800.5	0
hall-a	2026-03-14 11:00:00+00	search	1000.25	900	0
hall-b	2026-03-14 11:00:00+00	search	64	60	0
\.


--
-- Data for Name: commitment; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.commitment (name, accelerator, region, chips, rate, starts_at, term, upfront) FROM stdin;
spare	tpu-v5e	us-central1	64	0.84 USD/chip-hour	2026-12-23 00:00:00+00	30 days	2000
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

COPY tco.finding_threshold (project, idle_after, startup_grace, idle_duty_cycle, idle_tensorcore, long_running_after, temporary_after, temporary_words, underused_below, unused_above, look_back) FROM stdin;
beta	1 day 02:00:00	\N	\N	\N	\N	\N	{tmp,"a b"}	\N	\N	\N
\.


--
-- Data for Name: gcp_scope; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.gcp_scope (scope) FROM stdin;
organizations/1
\.


--
-- Data for Name: named_cluster; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.named_cluster (name, definition, retired_on) FROM stdin;
hall-a	{"capex": [{"life": "4 years", "amount": 61000000.01, "method": "annuity", "annual_rate": 0.05}], "count": 2048, "power": {"pue": 1.3, "price": "0.08 USD/kWh", "watts_per_chip": 700}, "in_service": "2026-03-03", "accelerator": "h100", "utilization": 0.7}	2026-03-06
hall-b	{"capex": [{"life": "2 months", "amount": 250141.80}], "count": 8, "in_service": "2026-12-23", "accelerator": "h100", "utilization": 0.5}	2027-02-03
\.


--
-- Data for Name: offer; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.offer (catalog, provider, region, accelerator, plan, price, valid_from, valid_to, source) FROM stdin;
default	stratus	*	tpu-v5p	on_demand	3.75 USD/chip-hour	2026-01-20 00:00:00+00	\N	price sheet
default	nimbus	Zürich	h100	on_demand	2.99 EUR/chip-hour	2026-03-04 00:00:00+00	\N	price sheet
default	nimbus	Zürich	h100	commit_1y	2.000684931507 EUR/chip-hour	2026-03-14 00:00:00+00	\N	price sheet
default	nimbus	*	a100-80gb	spot	0.89 EUR/chip-hour	2026-03-14 00:00:00+00	\N	price sheet
Überschrift	acme	*	h100	on_demand	3.10 EUR/chip-hour	2026-01-01 00:00:00+00	\N	a\t"quote"\\
\.


--
-- Data for Name: showback_policy; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.showback_policy (idle, shared) FROM stdin;
holder	apart
\.


--
-- Data for Name: team_rule; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.team_rule (priority, team, project, label, value, from_date, to_date) FROM stdin;
1	\N	\N	team	\N	\N	\N
\.


--
-- Data for Name: tpu_worker_map; Type: TABLE DATA; Schema: tco; Owner: -
--

COPY tco.tpu_worker_map (project, worker_id, name) FROM stdin;
alpha	404	retired
\.


--
-- Data for Name: announced_finding; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.announced_finding (subject, rule) FROM stdin;
4	idle
//spare	unused_commitment
alpha/us-central1-a/held	unused_commitment
\.


--
-- Data for Name: billing_file; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_file (load_id, file_number, name, extra_names) FROM stdin;
1	1	test/data/focus.csv	{SkuPriceDetails,x_Operation}
2	1	test/data/azure_amortized.csv	{AdditionalInfo,ReservationId,ChargeType,PricingModel}
3	1	test/data/google.ndjson	{service,service.id,sku,project,location,usage,credits,invoice,cost_type,adjustment_info,adjustment_info.type}
4	1	large object 17403	{}
\.


--
-- Data for Name: billing_load; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_load (load_id, source, path, format, loaded_at, loaded_by, notes, removed_at) FROM stdin;
1	aws	test/data/focus.csv	focus	2026-12-25 10:21:55.060598+00	nobody	\N	\N
2	azure	test/data/azure_amortized.csv	azure_amortized	2026-12-25 10:21:55.070459+00	nobody	\N	\N
3	google	test/data/google.ndjson	gcp_export	2026-12-25 10:21:55.07771+00	nobody	\N	\N
4	nimbus	large object 17403	focus	2026-12-25 10:21:55.083708+00	nobody	BilledCost stands in for a missing EffectiveCost	\N
\.


--
-- Data for Name: billing_part; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_part (load_id, billing_month, provider, currency, rows, billed_cost, effective_cost, first_start, last_start, last_end, first_export, last_export, names_period, deleted_rows) FROM stdin;
1	2026-03-01	acme cloud	USD	1	0.0000125	0.0000125	2026-03-20 00:00:00+00	2026-03-20 00:00:00+00	2026-03-21 00:00:00+00	\N	\N	t	0
1	2026-03-01	aws	USD	5	11408.46	1369.46	2026-03-01 00:00:00+00	2026-03-20 00:00:00+00	2026-04-01 00:00:00+00	\N	\N	t	0
2	2026-03-01	azure	EUR	4	196.85	1397.35	2026-03-04 00:00:00+00	2026-03-15 00:00:00+00	2026-03-16 00:00:00+00	\N	\N	t	0
3	2026-03-01	gcp	USD	6	1332.26	1332.26	2026-03-01 08:00:00+00	2026-03-14 10:00:00+00	2026-04-01 07:00:00+00	2026-03-04 15:10:00.25+00	2026-04-02 10:10:00.25+00	t	0
3	2026-04-01	gcp	USD	2	-4.8	-4.8	2026-03-04 10:00:00+00	2026-03-04 10:00:00+00	2026-03-04 11:00:00+00	2026-04-02 09:10:00.25+00	2026-04-02 09:10:00.25+00	t	0
4	2026-03-01	nimbus	EUR	1	12.34	12.34	2026-03-05 00:00:00+00	2026-03-05 00:00:00+00	2026-03-05 00:00:00+00	\N	\N	f	0
\.


--
-- Data for Name: billing_row; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_row (load_id, line, charge_period_start, charge_period_end, billing_period_start, billing_period_end, export_time, billing_month, file_number, shadowed, source, provider, billing_currency, billed_cost, effective_cost, credits, accelerator, accelerator_charge, plan, chip_hours, region_id, sub_account_id, charge_category, tags, list_cost, contracted_cost, list_unit_price, contracted_unit_price, pricing_quantity, pricing_unit, consumed_quantity, consumed_unit, pricing_category, charge_class, charge_description, charge_frequency, billing_account_id, billing_account_name, sub_account_name, invoice_id, invoice_issuer_name, provider_name, publisher_name, service_category, service_name, sku_id, sku_price_id, sku_meter, instance_type, region_name, availability_zone, resource_id, resource_name, resource_type, commitment_discount_id, commitment_discount_name, commitment_discount_type, commitment_discount_category, commitment_discount_status, capacity_reservation_status, extra_values) FROM stdin;
1	5	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	aws	USD	10100	0	\N	a100-40gb	commitment	commit_1y	\N	us-east-1	001234567890	Purchase	{}	\N	\N	\N	\N	1	Units	\N	\N	Standard	\N	Reserved p4d.24xlarge for 1 year	\N	\N	\N	Zürich lab	\N	\N	AWS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
1	2	2026-03-04 00:00:00+00	2026-03-05 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	aws	USD	1320.96	1320.96	\N	h100	usage	on_demand	192	us-east-1	001234567890	Usage	{"spot": "false", "team": "vision"}	\N	\N	\N	\N	24	Hours	\N	\N	Standard	\N	$55.04 per On Demand Linux p5.48xlarge Instance Hour	\N	\N	\N	Zürich lab	\N	\N	AWS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,RunInstances}
1	3	2026-03-14 08:00:00+00	2026-03-14 09:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	aws	USD	0	30.5	\N	a100-40gb	usage	committed	8	us-east-1	001234567890	Usage	{"team": "speech"}	\N	\N	\N	\N	1	Hours	\N	\N	Committed	\N	Covered compute	\N	\N	\N	Zürich lab	\N	\N	AWS	\N	\N	\N	\N	\N	\N	p4d.24xlarge	\N	\N	\N	\N	\N	\N	\N	\N	\N	Used	\N	{"{\\"InstanceType\\": \\"p4d.24xlarge\\"}",RunInstances}
1	4	2026-03-14 09:00:00+00	2026-03-14 10:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	aws	USD	0	30.5	\N	a100-40gb	commitment	committed	\N	us-east-1	001234567890	Usage	{}	\N	\N	\N	\N	1	Hours	\N	\N	Committed	\N	Covered compute	\N	\N	\N	Zürich lab	\N	\N	AWS	\N	\N	\N	\N	\N	\N	p4d.24xlarge	\N	\N	\N	\N	\N	\N	\N	\N	\N	Unused	\N	{"{\\"InstanceType\\": \\"p4d.24xlarge\\"}"}
1	6	2026-03-20 00:00:00+00	2026-03-21 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	aws	USD	-12.5	-12.5	\N	\N	\N	\N	\N	\N	001234567890	Credit	{}	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	Goodwill, as agreed	\N	\N	\N	Zürich lab	\N	\N	AWS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
1	7	2026-03-20 00:00:00+00	2026-03-21 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	aws	acme cloud	USD	0.0000125	0.0000125	\N	\N	\N	\N	\N	\N	42	Usage	{}	\N	\N	\N	\N	25	Requests	\N	\N	Standard	\N	Total requests	\N	\N	\N	Web	\N	\N	Acme Cloud	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,Get}
2	2	2026-03-04 00:00:00+00	2026-03-05 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	azure	azure	EUR	196.64	196.64	\N	h100	usage	on_demand	16	eastus	sub-1	Usage	{"env": "prod", "team": "vision"}	\N	\N	\N	\N	0.2	10 Hours	\N	\N	Standard	\N	\N	\N	\N	\N	\N	\N	\N	Microsoft	\N	\N	Virtual Machines	\N	\N	ND96isrH100v5	\N	EastUS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,NULL,Usage,OnDemand}
2	3	2026-03-14 00:00:00+00	2026-03-15 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	azure	azure	EUR	0	400.5	\N	a100-40gb	usage	committed	192	eastus	sub-1	Usage	{}	\N	\N	\N	\N	24	1 Hour	\N	\N	Committed	\N	\N	\N	\N	\N	\N	\N	\N	Microsoft	\N	\N	Virtual Machines	\N	\N	Compute hours	Standard_ND96asr_v4	EastUS	\N	\N	\N	\N	r-1	\N	Reservation	Usage	Used	\N	{"{\\"ServiceType\\":\\"Standard_ND96asr_v4\\"}",r-1,Usage,Reservation}
2	5	2026-03-14 00:00:00+00	2026-03-15 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	azure	azure	EUR	0.21	0.21	\N	\N	\N	\N	\N	eastus	sub-1	Usage	{}	\N	\N	\N	\N	10	1 GB/Month	\N	\N	Standard	\N	\N	\N	\N	\N	\N	\N	\N	Microsoft	\N	\N	Storage	\N	\N	Hot LRS Data Stored	\N	EastUS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,NULL,Usage,OnDemand}
2	4	2026-03-15 00:00:00+00	2026-03-16 00:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	\N	2026-03-01	1	f	azure	azure	EUR	0	800	\N	a100-40gb	commitment	committed	\N	eastus	sub-1	Usage	{}	\N	\N	\N	\N	48	1 Hour	\N	\N	Committed	\N	\N	\N	\N	\N	\N	\N	\N	Microsoft	\N	\N	Virtual Machines	\N	\N	ND96asr v4	\N	EastUS	\N	\N	\N	\N	r-1	\N	Reservation	Usage	Unused	\N	{NULL,r-1,UnusedReservation,Reservation}
3	8	2026-03-01 08:00:00+00	2026-04-01 07:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-04-02 10:10:00.25+00	2026-03-01	1	f	google	gcp	USD	1234.5	1234.5	\N	\N	\N	\N	\N	\N	\N	Tax	{}	\N	1234.5	\N	\N	1	hour	\N	\N	\N	\N	Sales tax	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,tax}
3	1	2026-03-04 10:00:00+00	2026-03-04 11:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-04 15:10:00.25+00	2026-03-01	1	f	google	gcp	USD	9.6	9.6	\N	tpu-v5e	usage	on_demand	8	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod"}	\N	9.6	\N	\N	8	hour	\N	\N	Standard	\N	TpuV5e running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,regular}
3	2	2026-03-04 10:00:00+00	2026-03-04 11:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-04 15:10:00.25+00	2026-03-01	1	f	google	gcp	USD	9.6	9.6	\N	tpu-v5e	usage	on_demand	8	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod"}	\N	9.6	\N	\N	8	hour	\N	\N	Standard	\N	TpuV5e running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,regular}
3	6	2026-03-04 10:00:00+00	2026-03-04 11:00:00+00	2026-04-01 00:00:00+00	2026-05-01 00:00:00+00	2026-04-02 09:10:00.25+00	2026-04-01	1	f	google	gcp	USD	-9.6	-9.6	\N	tpu-v5e	usage	on_demand	-8	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod"}	\N	-9.6	\N	\N	-8	hour	\N	\N	Standard	Correction	TpuV5e running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,adjustment,NULL,USAGE_CORRECTION}
3	7	2026-03-04 10:00:00+00	2026-03-04 11:00:00+00	2026-04-01 00:00:00+00	2026-05-01 00:00:00+00	2026-04-02 09:10:00.25+00	2026-04-01	1	f	google	gcp	USD	4.8	4.8	\N	tpu-v5e	usage	on_demand	4	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod"}	\N	4.8	\N	\N	4	hour	\N	\N	Standard	Correction	TpuV5e running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,adjustment,NULL,USAGE_CORRECTION}
3	3	2026-03-14 10:00:00+00	2026-03-14 11:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-14 15:10:00.25+00	2026-03-01	1	f	google	gcp	USD	70.00	70.00	-8.40	h100	usage	on_demand	8	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod"}	\N	78.4	\N	\N	8	hour	\N	\N	Standard	\N	Nvidia H100 80GB GPU running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,"[{\\"name\\":\\"Partner's discount\\",\\"amount\\":-7.84,\\"type\\":\\"DISCOUNT\\"},{\\"name\\":\\"Trial\\",\\"amount\\":-0.56,\\"type\\":\\"PROMOTION\\"}]",NULL,regular}
3	4	2026-03-14 10:00:00+00	2026-03-14 11:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-14 15:10:00.25+00	2026-03-01	1	f	google	gcp	USD	5.2	5.2	\N	h100	host	on_demand	0	us-central1	ml-prod	Usage	{"team": "vision", "project:env": "prod", "compute.googleapis.com/machine_spec": "a3-highgpu-8g"}	\N	5.2	\N	\N	208	hour	\N	\N	Standard	\N	A3 Instance Core running in Americas	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	a3-highgpu-8g	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,regular}
3	5	2026-03-14 10:00:00+00	2026-03-14 11:00:00+00	2026-03-01 00:00:00+00	2026-04-01 00:00:00+00	2026-03-14 16:10:00.25+00	2026-03-01	1	f	google	gcp	USD	3.36	3.36	\N	tpu-v5e	commitment	commit_1y	\N	us-central1	ml-prod	Purchase	{"team": "vision", "project:env": "prod"}	\N	3.36	\N	\N	4	hour	\N	\N	\N	\N	Commitment v1: TpuV5e running in Americas for 1 Year	\N	000000-AAAAAA-000000	\N	\N	\N	\N	Google Cloud	\N	\N	Compute Engine	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{NULL,6F81-5844-456A,NULL,NULL,NULL,NULL,[],NULL,regular}
4	2	2026-03-05 00:00:00+00	\N	\N	\N	\N	2026-03-01	1	f	nimbus	nimbus	EUR	12.34	12.34	\N	\N	\N	\N	\N	\N	\N	\N	{}	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	Z9000 GPU time	\N	\N	\N	\N	\N	\N	Nimbus	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N
\.


--
-- Data for Name: billing_source; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.billing_source (source, changed_at) FROM stdin;
aws	2026-12-25 10:21:55.060598+00
azure	2026-12-25 10:21:55.070459+00
google	2026-12-25 10:21:55.07771+00
nimbus	2026-12-25 10:21:55.083708+00
\.


--
-- Data for Name: changed_day; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.changed_day (origin, day, version) FROM stdin;
billing	2026-03-20	5f1009c7-9410-4389-9309-8487bcb5365d
billing	2026-03-15	204d2527-152a-4588-8aab-fe1a7f8e9152
billing	2026-03-01	c76ad3dc-5fe7-4319-ba25-877f3ae9c7d9
billing	2026-03-04	a96236bc-5e01-4040-9c35-842874f0ac1e
billing	2026-03-14	7ba93a36-a645-491f-9ed4-3478078df064
billing	2026-03-05	eb0d948e-4d10-49e0-8a33-5e26e0983e10
gcp	2026-12-25	a5744bb3-0c74-4cb4-8959-ee1b03124011
\.


--
-- Data for Name: closed_entry; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.closed_entry (month, for_month, team, direct_cost, idle_cost, shared_cost, cost, currency, unpriced_chip_hours, unsized_hours, policy) FROM stdin;
2026-03-01	2026-03-01	vision	196.64	0.00	0.00	196.64	EUR	0	0	idle: holder, shared: apart
2026-03-01	2026-03-01	speech	30.50	0.00	0.00	30.50	USD	0	0	idle: holder, shared: apart
2026-03-01	2026-03-01	vision	\N	\N	\N	\N	\N	1008.25	0	idle: holder, shared: apart
2026-03-01	2026-03-01	(idle)	0.00	763.97	0.00	763.97	USD	0	0	idle: holder, shared: apart
2026-03-01	2026-03-01	(unowned)	1213.05	0.00	0.00	1213.05	EUR	0	0	idle: holder, shared: apart
2026-03-01	2026-03-01	Zürich	254.65	0.00	0.00	254.65	USD	0	0	idle: holder, shared: apart
2026-03-01	2026-03-01	(unowned)	145897.17	0.00	0.00	145897.17	USD	0	0	idle: holder, shared: apart
2026-03-01	2026-03-01	(idle)	\N	\N	\N	\N	\N	1047.75	0	idle: holder, shared: apart
2026-03-01	2026-03-01	vision	2210.22	222.33	0.00	2432.55	USD	0	0	idle: holder, shared: apart
\.


--
-- Data for Name: closed_month; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.closed_month (month, closed_at, closed_by, idle, shared, catalog, clusters, commitments, team_rules) FROM stdin;
2026-03-01	2026-12-25 10:21:55.270609+00	nobody	holder	apart	[{"provider": "gcp", "region": "asia-east1", "accelerator": "h100", "plan": "on_demand", "price": "12.712656 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "h100", "plan": "spot", "price": "3.677502 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "l4", "plan": "on_demand", "price": "0.81844 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "l4", "plan": "spot", "price": "0.31874 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v2", "plan": "commit_1y", "price": "0.82215 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v2", "plan": "commit_3y", "price": "0.58725 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v2", "plan": "on_demand", "price": "1.305 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v2", "plan": "spot", "price": "0.3915 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.38948 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-east1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.555792 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "a100-40gb", "plan": "spot", "price": "1.64432 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "h100", "plan": "spot", "price": "4.548076 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "h100-mega", "plan": "spot", "price": "2.830176 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "l4", "plan": "on_demand", "price": "0.90771 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "l4", "plan": "spot", "price": "0.45062 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.54104 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.362865 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "calendar", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "commit_1y", "price": "2.27 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "commit_3y", "price": "1.46 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "flex_start", "price": "1.35 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "3.24 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "asia-northeast1", "accelerator": "tpu-v6e", "plan": "spot", "price": "1.040228 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast3", "accelerator": "a100-40gb", "plan": "spot", "price": "1.58286 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast3", "accelerator": "l4", "plan": "on_demand", "price": "0.90771 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-northeast3", "accelerator": "l4", "plan": "spot", "price": "0.19204 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "h100", "plan": "on_demand", "price": "11.418218 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "h100", "plan": "spot", "price": "3.016434 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "l4", "plan": "on_demand", "price": "0.73578 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "l4", "plan": "spot", "price": "0.2932 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "3.24 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south1", "accelerator": "tpu-v6e", "plan": "spot", "price": "1.539 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south2", "accelerator": "h100", "plan": "on_demand", "price": "13.18695 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south2", "accelerator": "h100", "plan": "spot", "price": "3.16626 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-south2", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.44132 USD/chip-hour", "source": "a third party's reading of the Cloud Billing Catalog, as of 2026-06-14"}, {"provider": "gcp", "region": "asia-south2", "accelerator": "tpu-v5p", "plan": "calendar", "price": "2.94 USD/chip-hour", "source": "a third party's reading of the Cloud Billing Catalog, as of 2026-06-14"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "a100-40gb", "plan": "spot", "price": "2.00612 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "a100-80gb", "plan": "on_demand", "price": "6.20248 USD/chip-hour", "source": "SkyPilot catalog, a2-ultragpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "a100-80gb", "plan": "spot", "price": "2.78364 USD/chip-hour", "source": "SkyPilot catalog, a2-ultragpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "h100", "plan": "spot", "price": "3.918484 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "h100-mega", "plan": "spot", "price": "4.116084 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "l4", "plan": "on_demand", "price": "0.87202 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "l4", "plan": "spot", "price": "0.37324 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "1.092 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.702 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.56 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.78 USD/chip-hour", "source": "a third party's reading of the Cloud Billing Catalog, as of 2026-06-14"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.97 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "asia-southeast1", "accelerator": "tpu-v6e", "plan": "spot", "price": "0.3103 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "australia-southeast1", "accelerator": "h100", "plan": "spot", "price": "3.85437 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "australia-southeast1", "accelerator": "h100-mega", "plan": "on_demand", "price": "14.408475 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "australia-southeast1", "accelerator": "h100-mega", "plan": "spot", "price": "3.28337 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-north1", "accelerator": "h100", "plan": "on_demand", "price": "12.089039 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-north1", "accelerator": "h100", "plan": "spot", "price": "1.345202 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-north1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.32132 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-north1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.66066 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "h100", "plan": "on_demand", "price": "12.089039 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "h100", "plan": "spot", "price": "3.048124 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "h100-mega", "plan": "spot", "price": "3.199524 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "l4", "plan": "on_demand", "price": "0.77829 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "l4", "plan": "spot", "price": "0.29356 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.924924 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.594594 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.32132 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.528528 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.459455 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west1", "accelerator": "tpu-v5p", "plan": "spot", "price": "1.783782 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "l4", "plan": "on_demand", "price": "0.80479 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "l4", "plan": "spot", "price": "0.39086 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v6e", "plan": "capacity_optimized", "price": "3.24 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v7x", "plan": "calendar", "price": "8.40 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v7x", "plan": "commit_1y", "price": "9.24 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v7x", "plan": "commit_3y", "price": "5.94 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v7x", "plan": "flex_start", "price": "6.00 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west2", "accelerator": "tpu-v7x", "plan": "on_demand", "price": "13.20 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "h100", "plan": "on_demand", "price": "12.955289 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "h100", "plan": "spot", "price": "3.267208 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "h100-mega", "plan": "spot", "price": "2.549308 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "l4", "plan": "on_demand", "price": "0.83385 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "l4", "plan": "spot", "price": "0.41626 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.416 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west3", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.333421 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "a100-40gb", "plan": "spot", "price": "1.48734 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "h100", "plan": "on_demand", "price": "13.977149 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "h100", "plan": "spot", "price": "3.523186 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "h100-mega", "plan": "on_demand", "price": "14.689192 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "h100-mega", "plan": "spot", "price": "3.704286 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "l4", "plan": "on_demand", "price": "0.74233 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "l4", "plan": "spot", "price": "0.34023 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2", "plan": "commit_1y", "price": "0.779625 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2", "plan": "commit_3y", "price": "0.556875 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2", "plan": "on_demand", "price": "1.2375 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2", "plan": "spot", "price": "0.315562 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2-pod", "plan": "commit_1y", "price": "0.945 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2-pod", "plan": "commit_3y", "price": "0.675 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2-pod", "plan": "on_demand", "price": "1.50 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v2-pod", "plan": "spot", "price": "0.3825 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3", "plan": "commit_1y", "price": "1.386 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3", "plan": "commit_3y", "price": "0.99 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3", "plan": "on_demand", "price": "2.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3", "plan": "spot", "price": "0.561 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3-pod", "plan": "commit_1y", "price": "1.26 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3-pod", "plan": "commit_3y", "price": "0.90 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3-pod", "plan": "on_demand", "price": "2.00 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v3-pod", "plan": "spot", "price": "0.66 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "1.092 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.702 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.56 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.490594 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5p", "plan": "commit_3y", "price": "1.911 USD/chip-hour", "source": "a third party's reading of the Cloud Billing Catalog, as of 2026-06-14"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.2525 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v5p", "plan": "spot", "price": "1.34849 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "calendar", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "commit_1y", "price": "2.08 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "commit_3y", "price": "1.34 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "flex_start", "price": "1.35 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.97 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "europe-west4", "accelerator": "tpu-v6e", "plan": "spot", "price": "1.782 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "europe-west6", "accelerator": "l4", "plan": "on_demand", "price": "0.97575 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west6", "accelerator": "l4", "plan": "spot", "price": "0.31247 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west9", "accelerator": "h100", "plan": "on_demand", "price": "12.735709 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "europe-west9", "accelerator": "h100", "plan": "spot", "price": "3.420464 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "me-central2", "accelerator": "l4", "plan": "on_demand", "price": "1.13093 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "me-central2", "accelerator": "l4", "plan": "spot", "price": "0.47585 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "me-west1", "accelerator": "a100-40gb", "plan": "on_demand", "price": "4.04072 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "me-west1", "accelerator": "a100-40gb", "plan": "spot", "price": "1.60913 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast1", "accelerator": "l4", "plan": "on_demand", "price": "0.77829 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast1", "accelerator": "l4", "plan": "spot", "price": "0.34898 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.32132 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.311128 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast2", "accelerator": "l4", "plan": "on_demand", "price": "0.77829 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "northamerica-northeast2", "accelerator": "l4", "plan": "spot", "price": "0.32743 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "southamerica-east1", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "6.430995 USD/chip-hour", "source": "a third party's reading of the Cloud Billing Catalog, as of 2026-06-14"}, {"provider": "gcp", "region": "southamerica-west1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.716 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "southamerica-west1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.404061 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "southamerica-west1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-40gb", "plan": "on_demand", "price": "3.67339 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "a100-40gb", "plan": "spot", "price": "1.80385 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100", "plan": "spot", "price": "3.873696 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100-mega", "plan": "on_demand", "price": "11.526784 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h100-mega", "plan": "spot", "price": "4.067096 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h200", "plan": "on_demand", "price": "10.84499 USD/chip-hour", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "h200", "plan": "spot", "price": "5.196916 USD/chip-hour", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "l4", "plan": "on_demand", "price": "0.70683 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "l4", "plan": "spot", "price": "0.28184 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2", "plan": "on_demand", "price": "1.125 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2", "plan": "spot", "price": "0.3375 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2-pod", "plan": "commit_1y", "price": "0.945 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2-pod", "plan": "commit_3y", "price": "0.675 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2-pod", "plan": "on_demand", "price": "1.50 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v2-pod", "plan": "spot", "price": "0.3825 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v3", "plan": "on_demand", "price": "2.00 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v3", "plan": "spot", "price": "0.51 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.54 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.359329 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v5p", "plan": "spot", "price": "0.873307 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v6e", "plan": "spot", "price": "0.542847 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v7x", "plan": "calendar", "price": "8.40 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v7x", "plan": "commit_1y", "price": "8.40 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v7x", "plan": "commit_3y", "price": "5.40 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v7x", "plan": "flex_start", "price": "6.00 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central1", "accelerator": "tpu-v7x", "plan": "on_demand", "price": "12.00 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-central2", "accelerator": "tpu-v4", "plan": "commit_1y", "price": "2.0286 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central2", "accelerator": "tpu-v4", "plan": "commit_3y", "price": "1.449 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-central2", "accelerator": "tpu-v4", "plan": "on_demand", "price": "3.22 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-central2", "accelerator": "tpu-v4", "plan": "spot", "price": "0.9215 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "a100-40gb", "plan": "on_demand", "price": "3.67339 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "a100-40gb", "plan": "spot", "price": "1.80385 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "l4", "plan": "on_demand", "price": "0.70683 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "l4", "plan": "spot", "price": "0.28184 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v3", "plan": "on_demand", "price": "2.00 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v3-pod", "plan": "on_demand", "price": "2.00 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v3-pod", "plan": "spot", "price": "0.60 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.359329 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "calendar", "price": "2.94 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "commit_1y", "price": "2.94 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "commit_3y", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "flex_start", "price": "2.10 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v5p", "plan": "spot", "price": "0.873307 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "calendar", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "commit_1y", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "commit_3y", "price": "1.22 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "flex_start", "price": "1.35 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v6e", "plan": "spot", "price": "0.542847 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east1", "accelerator": "tpu-v7x", "plan": "on_demand", "price": "12.00 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-east4", "accelerator": "a100-80gb", "plan": "spot", "price": "2.34261 USD/chip-hour", "source": "SkyPilot catalog, a2-ultragpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h100", "plan": "on_demand", "price": "10.979059 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h100", "plan": "spot", "price": "2.894044 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h100-mega", "plan": "on_demand", "price": "11.526788 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h100-mega", "plan": "spot", "price": "2.173744 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h200", "plan": "on_demand", "price": "10.84499 USD/chip-hour", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "h200", "plan": "spot", "price": "4.061094 USD/chip-hour", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "l4", "plan": "on_demand", "price": "0.70452 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "l4", "plan": "spot", "price": "0.28181 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.60 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east4", "accelerator": "tpu-v6e", "plan": "spot", "price": "0.493902 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "a100-80gb", "plan": "on_demand", "price": "5.52382 USD/chip-hour", "source": "SkyPilot catalog, a2-ultragpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "a100-80gb", "plan": "spot", "price": "1.78443 USD/chip-hour", "source": "SkyPilot catalog, a2-ultragpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "h100", "plan": "on_demand", "price": "12.365709 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "h100", "plan": "spot", "price": "2.975428 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "h100-mega", "plan": "spot", "price": "2.809928 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.54 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.60 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "calendar", "price": "2.94 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "commit_1y", "price": "2.94 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "commit_3y", "price": "1.89 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "flex_start", "price": "2.10 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.20 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v5p", "plan": "spot", "price": "1.68 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "calendar", "price": "1.89 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "capacity_optimized", "price": "2.70 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "commit_1y", "price": "1.89 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "commit_3y", "price": "1.22 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "flex_start", "price": "1.35 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v6e", "plan": "spot", "price": "1.4033 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-east5", "accelerator": "tpu-v7x", "plan": "flex_start", "price": "6.00 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.9912 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.6372 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.416 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.5664 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "4.779 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v5p", "plan": "spot", "price": "1.125297 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-south1", "accelerator": "tpu-v6e", "plan": "spot", "price": "1.35 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "a100-40gb", "plan": "on_demand", "price": "3.67339 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "a100-40gb", "plan": "spot", "price": "1.80385 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "h100", "plan": "spot", "price": "3.873696 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "h100-mega", "plan": "on_demand", "price": "11.526784 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "h100-mega", "plan": "spot", "price": "4.067096 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "h200", "plan": "on_demand", "price": "10.84499 USD/chip-hour", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "h200", "plan": "spot", "price": "5.196916 USD/chip-hour", "source": "SkyPilot catalog, a3-ultragpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "l4", "plan": "on_demand", "price": "0.70683 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "l4", "plan": "spot", "price": "0.28184 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.54 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "cloud.google.com/tpu/pricing, undated"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.359329 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v6e", "plan": "on_demand", "price": "2.70 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v6e", "plan": "spot", "price": "0.542847 USD/chip-hour", "source": "SkyPilot catalog, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west1", "accelerator": "tpu-v7x", "plan": "on_demand", "price": "12.00 USD/chip-hour", "source": "Cloud Billing Catalog as recorded in sugix/opencost, as of 2026-11-08"}, {"provider": "gcp", "region": "us-west3", "accelerator": "a100-40gb", "plan": "on_demand", "price": "4.32506 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west3", "accelerator": "a100-40gb", "plan": "spot", "price": "2.15712 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "a100-40gb", "plan": "on_demand", "price": "3.93436 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "a100-40gb", "plan": "spot", "price": "1.57366 USD/chip-hour", "source": "SkyPilot catalog, a2-highgpu-1g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "h100", "plan": "spot", "price": "3.117094 USD/chip-hour", "source": "SkyPilot catalog, a3-highgpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "h100-mega", "plan": "on_demand", "price": "12.982619 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "h100-mega", "plan": "spot", "price": "2.432994 USD/chip-hour", "source": "SkyPilot catalog, a3-megagpu-8g, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "l4", "plan": "on_demand", "price": "0.7961 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "l4", "plan": "spot", "price": "0.30208 USD/chip-hour", "source": "SkyPilot catalog, g2-standard-4, as of 2026-04-02"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "calendar", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "commit_1y", "price": "0.84 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "commit_3y", "price": "0.54 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "flex_start", "price": "0.60 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "on_demand", "price": "1.20 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "gcp", "region": "us-west4", "accelerator": "tpu-v5e", "plan": "spot", "price": "0.5779 USD/chip-hour", "source": "Cloud Billing Catalog as reported in xbill9/gemma4-dev, as of 2026-08-01"}, {"provider": "lambda", "region": "*", "accelerator": "a100-40gb", "plan": "on_demand", "price": "1.48 USD/chip-hour", "source": "SkyPilot catalog, gpu_8x_a100, as of 2026-04-02"}, {"provider": "lambda", "region": "*", "accelerator": "a100-80gb", "plan": "on_demand", "price": "2.06 USD/chip-hour", "source": "SkyPilot catalog, gpu_8x_a100_80gb_sxm4, as of 2026-04-02"}, {"provider": "lambda", "region": "*", "accelerator": "b200", "plan": "on_demand", "price": "5.74 USD/chip-hour", "source": "SkyPilot catalog, gpu_8x_b200_sxm6, as of 2026-04-02"}, {"provider": "lambda", "region": "*", "accelerator": "h100", "plan": "on_demand", "price": "3.44 USD/chip-hour", "source": "SkyPilot catalog, gpu_8x_h100_sxm5, as of 2026-04-02"}, {"provider": "lambda", "region": "*", "accelerator": "h100-pcie", "plan": "on_demand", "price": "2.86 USD/chip-hour", "source": "SkyPilot catalog, gpu_1x_h100_pcie, as of 2026-04-02"}, {"provider": "nimbus", "region": "*", "accelerator": "a100-80gb", "plan": "spot", "price": "0.89 EUR/chip-hour", "valid_from": "2026-03-14T00:00:00Z", "source": "price sheet"}, {"provider": "nimbus", "region": "zürich", "accelerator": "h100", "plan": "commit_1y", "price": "2.000684931507 EUR/chip-hour", "valid_from": "2026-03-14T00:00:00Z", "source": "price sheet"}, {"provider": "nimbus", "region": "zürich", "accelerator": "h100", "plan": "on_demand", "price": "2.99 EUR/chip-hour", "valid_from": "2026-03-04T00:00:00Z", "source": "price sheet"}, {"provider": "stratus", "region": "*", "accelerator": "tpu-v5p", "plan": "on_demand", "price": "3.75 USD/chip-hour", "valid_from": "2026-01-20T00:00:00Z", "source": "price sheet"}]	[{"name": "hall-a", "definition": {"capex": [{"life": "4 years", "amount": 61000000.01, "method": "annuity", "annual_rate": 0.05}], "count": 2048, "power": {"pue": 1.3, "price": "0.08 USD/kWh", "watts_per_chip": 700}, "in_service": "2026-03-03", "accelerator": "h100", "utilization": 0.7}, "retired_on": "2026-03-06"}, {"name": "hall-b", "definition": {"capex": [{"life": "2 months", "amount": 250141.80}], "count": 8, "in_service": "2026-12-23", "accelerator": "h100", "utilization": 0.5}, "retired_on": "2027-02-03"}]	[{"name": "spare", "rate": "0.84 USD/chip-hour", "term": "30 days", "chips": 64, "region": "us-central1", "ends_at": "2027-01-22T00:00:00+00:00", "upfront": 1000, "starts_at": "2026-12-23T00:00:00+00:00", "accelerator": "tpu-v5e"}]	[{"team": null, "label": "team", "value": null, "project": null, "to_date": null, "priority": 1, "from_date": null}]
\.


--
-- Data for Name: daily_cost; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.daily_cost (day, month, currency, team, cost, idle_cost, unpriced_chip_hours, provider, accelerator, project, basis, chip_hours, unsized_hours) FROM stdin;
2026-12-25	2026-12-01	USD	(unowned)	35.727220700708	35.616990740744	0	gcp	tpu-v5e	alpha	meter	41.461254631111	0
2026-12-25	2026-12-01	USD	(idle)	464.453869109154	464.453869109154	0	gcp	tpu-v5e	\N	meter	538.996310204445	0
2026-12-25	2026-12-01	USD	(unowned)	1681.06048375	0	0	owned	h100	\N	owned	80	0
2026-12-25	2026-12-01	USD	vision	49.753505557333	0	0	gcp	tpu-v5e	alpha	meter	41.461254631111	0
2026-12-25	2026-12-01	USD	(unowned)	71.454441401407	0	0	gcp	tpu-v5e	beta	meter	82.922509262222	0
2026-12-24	2026-12-01	USD	(idle)	504.318145249992	504.318145249992	0	owned	h100	\N	owned	24	0
2026-12-24	2026-12-01	USD	(idle)	1323.573333333334	1323.573333333334	0	gcp	tpu-v5e	\N	meter	1536	0
2026-12-24	2026-12-01	USD	speech	3530.227016750008	2080.312349156247	0	owned	h100	\N	owned	168	0
2026-12-23	2026-12-01	USD	(idle)	126.07953628125	126.07953628125	0	owned	h100	\N	owned	6	0
2026-12-23	2026-12-01	USD	(idle)	1323.573333333333	1323.573333333333	0	gcp	tpu-v5e	\N	meter	1536	0
2026-12-23	2026-12-01	USD	(unowned)	3025.90887075	0	0	owned	h100	\N	owned	144	0
2026-12-23	2026-12-01	USD	speech	882.55675396875	504.318145125	0	owned	h100	\N	owned	42	0
2026-03-20	2026-03-01	USD	(unowned)	0.0000125	0	0	acme cloud	\N	42	bill	\N	0
2026-03-20	2026-03-01	USD	(unowned)	-12.5	0	0	aws	\N	001234567890	bill	\N	0
2026-03-15	2026-03-01	EUR	(unowned)	800	0	0	azure	a100-40gb	sub-1	bill	\N	0
2026-03-05	2026-03-01	USD	(unowned)	48893.972311	0	0	owned	h100	\N	owned	49152	0
2026-03-05	2026-03-01	EUR	(unowned)	12.34	0	0	nimbus	\N	\N	bill	\N	0
2026-03-03	2026-03-01	USD	(unowned)	48893.972311	0	0	owned	h100	\N	owned	49152	0
2026-03-01	2026-03-01	USD	(unowned)	1234.5	0	0	gcp	\N	\N	bill	\N	0
2026-03-01	2026-03-01	USD	(unowned)	0	0	0	aws	a100-40gb	001234567890	bill	\N	0
2026-03-14	2026-03-01	USD	speech	30.5	0	0	aws	a100-40gb	001234567890	bill	8	0
2026-03-14	2026-03-01	\N	search	\N	\N	1008.25	owned	h100	\N	owned	1008.25	0
2026-03-14	2026-03-01	EUR	(unowned)	0.21	0	0	azure	\N	sub-1	bill	\N	0
2026-03-14	2026-03-01	\N	(idle)	\N	\N	1047.75	owned	h100	\N	owned	1047.75	0
2026-03-14	2026-03-01	USD	vision	3.36	0	0	gcp	tpu-v5e	ml-prod	bill	\N	0
2026-03-14	2026-03-01	USD	(unowned)	30.5	0	0	aws	a100-40gb	001234567890	bill	\N	0
2026-03-14	2026-03-01	EUR	(unowned)	400.5	0	0	azure	a100-40gb	sub-1	bill	192	0
2026-03-14	2026-03-01	USD	vision	75.2	0	0	gcp	h100	ml-prod	bill	8	0
2026-03-04	2026-03-01	USD	(idle)	763.968317359375	763.968317359375	0	owned	h100	\N	owned	768	0
2026-03-04	2026-03-01	USD	(unowned)	46856.723464708334	0	0	owned	h100	\N	owned	47104	0
2026-03-04	2026-03-01	EUR	vision	196.64	0	0	azure	h100	sub-1	bill	16	0
2026-03-04	2026-03-01	USD	vision	1320.96	0	0	aws	h100	001234567890	bill	192	0
2026-03-04	2026-03-01	USD	search	1018.624423145833	222.326717356537	0	owned	h100	\N	owned	1024	0
2026-03-04	2026-03-01	USD	vision	14.4	0	0	gcp	tpu-v5e	ml-prod	bill	12	0
2026-03-04	2026-03-01	USD	Zürich	254.656105786458	0	0	owned	h100	\N	owned	256	0
\.


--
-- Data for Name: daily_rate; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.daily_rate (day, month, currency, provider, cost, region, accelerator, plan, basis, chip_hours, unpriced_chip_hours, unmeasured_cost, assumed_cost, stale_cost, unsized_hours) FROM stdin;
2026-12-25	2026-12-01	USD	gcp	49.753505557333	us-west4	tpu-v5e	on_demand	meter	41.461254631111	0	0.153505557333	49.753505557333	49.753505557333	0
2026-12-25	2026-12-01	USD	owned	1681.06048375	\N	h100	owned	owned	80	0	1681.06048375	0	0	0
2026-12-25	2026-12-01	USD	gcp	107.181662102115	us-central1	tpu-v5e	on_demand	meter	124.383763893333	0	71.564671361371	107.181662102115	0	0
2026-12-25	2026-12-01	USD	gcp	464.453869109154	us-central1	tpu-v5e	commitment	meter	538.996310204445	0	0	0	0	0
2026-12-24	2026-12-01	USD	owned	4034.545162	\N	h100	owned	owned	192	0	0	0	0	0
2026-12-24	2026-12-01	USD	gcp	1323.573333333334	us-central1	tpu-v5e	commitment	meter	1536	0	0	0	0	0
2026-12-23	2026-12-01	USD	owned	4034.545161	\N	h100	owned	owned	192	0	3025.90887075	0	0	0
2026-12-23	2026-12-01	USD	gcp	1323.573333333333	us-central1	tpu-v5e	commitment	meter	1536	0	0	0	0	0
2026-03-20	2026-03-01	USD	acme cloud	0.0000125	\N	\N	\N	bill	\N	0	0	0	0	0
2026-03-20	2026-03-01	USD	aws	-12.5	\N	\N	\N	bill	\N	0	0	0	0	0
2026-03-15	2026-03-01	EUR	azure	800	eastus	a100-40gb	committed	bill	\N	0	800	0	0	0
2026-03-05	2026-03-01	EUR	nimbus	12.34	\N	\N	\N	bill	\N	0	0	0	0	0
2026-03-05	2026-03-01	USD	owned	48893.972311	\N	h100	owned	owned	49152	0	48893.972311	0	0	0
2026-03-03	2026-03-01	USD	owned	48893.972311	\N	h100	owned	owned	49152	0	48893.972311	0	0	0
2026-03-01	2026-03-01	USD	aws	0	us-east-1	a100-40gb	commit_1y	bill	\N	0	0	0	0	0
2026-03-01	2026-03-01	USD	gcp	1234.5	\N	\N	\N	bill	\N	0	0	0	0	0
2026-03-14	2026-03-01	EUR	azure	400.5	eastus	a100-40gb	committed	bill	192	0	400.5	0	0	0
2026-03-14	2026-03-01	\N	owned	\N	\N	h100	owned	owned	2056	2056	\N	\N	0	0
2026-03-14	2026-03-01	USD	gcp	75.2	us-central1	h100	on_demand	bill	8	0	75.2	0	0	0
2026-03-14	2026-03-01	EUR	azure	0.21	\N	\N	\N	bill	\N	0	0	0	0	0
2026-03-14	2026-03-01	USD	gcp	3.36	us-central1	tpu-v5e	commit_1y	bill	\N	0	3.36	0	0	0
2026-03-14	2026-03-01	USD	aws	61	us-east-1	a100-40gb	committed	bill	8	0	61	0	0	0
2026-03-04	2026-03-01	USD	gcp	14.4	us-central1	tpu-v5e	on_demand	bill	12	0	14.4	0	0	0
2026-03-04	2026-03-01	EUR	azure	196.64	eastus	h100	on_demand	bill	16	0	196.64	0	0	0
2026-03-04	2026-03-01	USD	owned	48893.972311	\N	h100	owned	owned	49152	0	47111.379570494792	0	0	0
2026-03-04	2026-03-01	USD	aws	1320.96	us-east-1	h100	on_demand	bill	192	0	1320.96	0	0	0
\.


--
-- Data for Name: daily_reconciliation; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.daily_reconciliation (day, kind, project, region, accelerator, status, is_bill_complete, metered_chip_hours, billed_chip_hours, metered_cost, metered_currency, billed_cost, billed_currency, difference, quantity_difference, rate_difference, credits) FROM stdin;
2026-12-25	commitment	\N	us-central1	tpu-v5e	not billed	f	\N	\N	571.635531211269	USD	\N	\N	-571.635531211269	-571.635531211269	0	0
2026-12-25	usage	alpha	us-central1	tpu-v5e	not billed	f	41.461254631111	\N	0	USD	\N	\N	0	0	0	0
2026-12-25	usage	alpha	us-west4	tpu-v5e	not billed	f	41.461254631111	\N	49.753505557333	USD	\N	\N	-49.753505557333	-49.753505557333	0	0
2026-12-25	usage	beta	us-central1	tpu-v5e	not billed	f	82.922509262222	\N	0	USD	\N	\N	0	0	0	0
2026-12-24	commitment	\N	us-central1	tpu-v5e	not billed	f	\N	\N	1323.573333333334	USD	\N	\N	-1323.573333333334	-1323.573333333334	0	0
2026-12-23	commitment	\N	us-central1	tpu-v5e	not billed	f	\N	\N	1323.573333333333	USD	\N	\N	-1323.573333333333	-1323.573333333333	0	0
2026-03-14	commitment	\N	us-central1	tpu-v5e	not metered	t	\N	\N	\N	\N	3.36	USD	3.36	3.36	0	0
2026-03-04	usage	ml-prod	us-central1	tpu-v5e	not metered	t	\N	12	\N	\N	14.4	USD	14.4	14.4	0	0
\.


--
-- Data for Name: daily_use; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.daily_use (day, kind, name, region, accelerator, currency, busy_chip_hours, idle_chip_hours, unallocated_chip_hours, down_chip_hours, unknown_chip_hours, committed_chip_hours, coverable_chip_hours, busy_cost, idle_cost, unallocated_cost, down_cost, unknown_cost) FROM stdin;
2026-12-25	commitment	spare	us-central1	tpu-v5e	USD	0	0	538.996310204445	0	0	538.996310204445	0	0	0	464.453869109154	0	0
2026-12-25	owned	hall-b	\N	h100	USD	0	0	0	0	80	0	0	0	0	0	0	1681.060483750
2026-12-25	tpu	\N	us-central1	tpu-v5e	USD	0	41.333333333333	0	0	83.050430560000	124.383763893333	124.383763893333	0	35.616990740744	0	0	71.564671361371
2026-12-25	tpu	\N	us-west4	tpu-v5e	USD	41.333333333333	0	0	0	0.127921297778	0	41.461254631111	49.6	0	0	0	0.153505557333
2026-12-24	commitment	spare	us-central1	tpu-v5e	USD	0	0	1536	0	0	1536	0	0	0	1323.573333333334	0	0
2026-12-24	owned	hall-b	\N	h100	USD	69	99	12.0	12.0	0	0	0	1449.914667593761	2080.312349156247	252.159072624984	252.159072625008	0
2026-12-23	commitment	spare	us-central1	tpu-v5e	USD	0	0	1536	0	0	1536	0	0	0	1323.573333333333	0	0
2026-12-23	owned	hall-b	\N	h100	USD	18	24	3.0	3.0	144	0	0	378.238608843750	504.318145125000	63.039768140622	63.039768140628	3025.908870750
2026-03-05	owned	hall-a	\N	h100	USD	0	0	0	0	49152	0	0	0	0	0	0	48893.972311000000
2026-03-03	owned	hall-a	\N	h100	USD	0	0	0	0	49152	0	0	0	0	0	0	48893.972311000000
2026-03-14	owned	hall-a	\N	h100	\N	900	100.25	1047.75	0	0	0	0	\N	\N	\N	\N	\N
2026-03-14	owned	hall-b	\N	h100	\N	7.5	0.5	0	0	0	0	0	\N	\N	\N	\N	\N
2026-03-04	owned	hall-a	\N	h100	USD	800.5	223.5	752	16	47360	0	0	796.297705789296	222.326717356537	748.052310747721	15.916006611654	47111.379570494792
\.


--
-- Data for Name: gcp_cursor; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.gcp_cursor (step, place, "position", worker_map) FROM stdin;
meter	*	2026-12-25 10:21:55.129168+00	\N
nodes	beta	2026-12-25 10:21:55.129168+00	\N
nodes	alpha	2026-12-25 10:21:55.129168+00	\N
gce metrics	alpha	2026-12-25 10:20:00+00	\N
node metrics	alpha	2026-12-25 10:20:00+00	e11188461f8ebeccd021befda2084107793e0aeca40f5d21c84b1a5d0f83728a
node metrics	beta	2026-12-25 10:20:00+00	\N
prices	services/6F81-5844-456A	2026-12-25 10:21:55.129168+00	\N
prices	services/E000-3F24-B8AA	2026-12-25 10:21:55.129168+00	\N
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
2026-12-25 10:21:55.129168+00	credentials	*	2026-12-25 10:21:55.132846+00	2026-12-25 10:21:55.137272+00	ok	0	1	\N	\N
2026-12-25 10:21:55.129168+00	nodes	projects/beta	2026-12-25 10:21:55.141706+00	2026-12-25 10:21:55.15014+00	ok	2	1	\N	\N
2026-12-25 10:21:55.129168+00	nodes	projects/alpha	2026-12-25 10:21:55.150185+00	2026-12-25 10:21:55.153799+00	ok	1	1	\N	\N
2026-12-25 10:21:55.129168+00	assets	organizations/1	2026-12-25 10:21:55.137488+00	2026-12-25 10:21:55.157859+00	ok	5	1	\N	\N
2026-12-25 10:21:55.129168+00	gce metrics	projects/alpha	2026-12-25 10:21:55.160817+00	2026-12-25 10:21:55.177176+00	ok	496	4	\N	\N
2026-12-25 10:21:55.129168+00	node metrics	projects/alpha	2026-12-25 10:21:55.177225+00	2026-12-25 10:21:55.19536+00	ok	1984	5	\N	\N
2026-12-25 10:21:55.129168+00	node metrics	projects/beta	2026-12-25 10:21:55.195408+00	2026-12-25 10:21:55.215378+00	ok	3968	5	\N	\N
2026-12-25 10:21:55.129168+00	prices	services/6F81-5844-456A	2026-12-25 10:21:55.215634+00	2026-12-25 10:21:55.217578+00	ok	0	1	\N	\N
2026-12-25 10:21:55.129168+00	prices	services/E000-3F24-B8AA	2026-12-25 10:21:55.217788+00	2026-12-25 10:21:55.21884+00	ok	0	1	\N	\N
2026-12-25 10:21:55.129168+00	findings	*	2026-12-25 10:21:55.21888+00	2026-12-25 10:21:55.270306+00	ok	3	0	\N	\N
\.


--
-- Data for Name: last_refresh; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.last_refresh (finished_at, metered_until) FROM stdin;
2026-12-25 10:21:55.494827+00	2026-12-25 10:21:55.129168+00
\.


--
-- Data for Name: open_finding; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.open_finding (tpu_id, project, zone, name, rule, since, cost_so_far, monthly_saving, currency, evidence, action) FROM stdin;
4	alpha	us-central1-a	idle	idle	2026-12-25 00:00:00+00	35.727220700704	0	USD	no work for 10.4 h, with idle readings for 9.8 h of the last 9.9 h (instance)	gcloud compute instances stop idle --project=alpha --zone=us-central1-a
\N	\N	\N	spare	unused_commitment	2026-12-24 10:00:00+00	1236.538313553599	0	USD	1435 of 1559 committed chip-hours of tpu-v5e in us-central1 went unused in the last 24 h; they are owed anyway	\N
\N	alpha	us-central1-a	held	unused_commitment	2026-12-25 01:00:00+00	202.290775008	15768	USD	8 of 8 reserved chips of tpu-v6e are not in use	gcloud compute reservations delete held --project=alpha --zone=us-central1-a
\.


--
-- Data for Name: reservation; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.reservation (project, zone, name, accelerator, chips, used_chips, has_commitment, created_at, unchanged_since) FROM stdin;
alpha	us-central1-a	held	tpu-v6e	8	0	f	2026-12-25 01:00:00+00	2026-12-25 01:00:00+00
\.


--
-- Data for Name: rollup_input; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.rollup_input (digest, has_rows, during) FROM stdin;
5f1009c7-9410-4389-9309-8487bcb5365d	t	{["2026-03-20 00:00:00+00","2026-03-21 00:00:00+00")}
204d2527-152a-4588-8aab-fe1a7f8e9152	t	{["2026-03-15 00:00:00+00","2026-03-16 00:00:00+00")}
c76ad3dc-5fe7-4319-ba25-877f3ae9c7d9	t	{["2026-03-01 00:00:00+00","2026-03-02 00:00:00+00")}
a96236bc-5e01-4040-9c35-842874f0ac1e	t	{["2026-03-04 00:00:00+00","2026-03-05 00:00:00+00")}
7ba93a36-a645-491f-9ed4-3478078df064	t	{["2026-03-14 00:00:00+00","2026-03-15 00:00:00+00")}
eb0d948e-4d10-49e0-8a33-5e26e0983e10	t	{["2026-03-05 00:00:00+00","2026-03-06 00:00:00+00")}
41f6268b-52ec-48c5-a398-814e1f5bcb97	t	{["2026-12-23 00:00:00+00","2026-12-24 00:00:00+00")}
e34e808e-7b86-4ffe-8f45-74ac4cafb7a3	t	{["2026-12-24 00:00:00+00","2026-12-25 00:00:00+00")}
a5744bb3-0c74-4cb4-8959-ee1b03124011	t	{["2026-12-25 00:00:00+00","2026-12-26 00:00:00+00")}
1c7e93b0-1380-2ed8-66a4-97e88bceec10	f	{(,)}
3221221b-53f5-7ec9-148a-d7fc58cec2c2	f	{(,)}
652190ad-756b-a944-7658-ee399aa6d5d0	f	{(,)}
a5dd8183-8db0-f35d-f545-6b3397cc2a03	f	{(,)}
145d9044-53bb-8acd-da9a-41233e4d7288	f	{(,)}
18b0a5d5-9522-b6ec-762d-658925b96ab3	f	{(,)}
907f47d9-b724-df7c-47fe-a0f669b4c581	f	{(,)}
352c074f-47c1-dc73-7926-7a06379da85f	f	{(,)}
d7b876a6-c713-4f11-1a86-6f4304fea440	f	{(,)}
d1f44703-fb22-5fd8-8211-2a224c98035d	f	{(,)}
f39f59d1-47b8-87b7-5dfc-91d620ccf77b	f	{(,)}
f9d6e0c4-e2fa-c1fb-2585-e7628f6dba6e	f	{(,)}
f892402e-e6c9-68d1-27be-e99920abd3da	f	{(,)}
6ace59f9-0e4e-7089-2da2-9d5267b11142	f	{(,)}
161fa69b-b7b0-05a2-2b4f-b2e954939e60	f	{(,)}
4f0bb6d0-1a14-f7ee-92ac-cd7c43350f25	f	{(,)}
1ec66c4f-8046-77af-15f7-784b82739e36	f	{(,)}
38204af9-43a7-a299-9229-6dcd971f0c81	f	{(,)}
7026fd87-187f-ebac-1549-5154def60b7b	f	{(,)}
6ce2a61e-a6e7-4110-aa1a-08fa4e71e535	f	{(,)}
ad663c80-1dc8-65f7-d1fd-273cea9cc803	f	{(,)}
fab313f7-268c-d982-5139-e915c4d5bd8c	f	{(,)}
82f79f77-3963-e223-c431-0dfcd64fd806	f	{(,)}
7e1afe46-6662-e146-dcae-70acebb94973	f	{(,)}
a69f4cf5-776e-0604-c6fa-3375e45b514c	f	{(,)}
b3a6d02b-cbaa-f866-aff2-b7b49ebcbc46	f	{(,)}
f84b45b5-b782-9c12-32a4-fa8baa05ffb4	f	{(,)}
d4818fdb-1054-9371-832f-6daa75639443	f	{(,)}
39a78db7-d27e-f134-1acf-4dd17d80b049	f	{(,)}
ac942c83-3c94-cc2f-af41-00d9660807ec	f	{["2026-03-14 11:00:00+00","2026-12-23 00:00:00+00")}
b6d2429f-a3d2-c5ac-0d4a-7d1fab681ef1	f	{(,)}
0871bdc1-7bf6-3e93-1774-f28ce4c8f159	f	{(,)}
8028712e-2876-2aea-3d97-1e31fd13fe22	f	{(,)}
c9e2344e-d006-4833-fedf-2d2c5538c072	f	{(,)}
9e1deb2b-e619-8ed5-4d48-2b42286ac0d7	f	{(,)}
818ef242-bb27-5f52-766b-124dba19091b	f	{(,)}
b4348526-8bf1-64e9-bf60-d8ea6523e952	f	{(,)}
d602d997-4388-735f-2c21-52029cddc78d	f	{(,)}
fdedf00c-2473-bc8e-bbf3-515ada491989	f	{(,)}
b426beea-69f3-e9a2-7e8a-3db2dbcec270	f	{(,)}
ae254710-bb25-c187-1817-771576489b59	f	{(,)}
e363c544-f954-80df-3758-62328261f24d	f	{(,)}
16e3d7f9-64e6-b242-5b4f-46d68c44f7b8	f	{(,)}
ceb89f20-5ed2-346c-087b-33e252e72025	f	{(,)}
1593d4f2-d29b-719e-0b69-7100044a7cdd	f	{(,)}
91ed9b1f-e342-f3b6-9335-26832c9f4e84	f	{(,)}
17996cae-faba-94df-3cb5-d5ec00565994	f	{(,)}
9b1c3731-75eb-9869-b086-04b2dec5eb73	f	{(,)}
a605eb6c-31d0-5602-40f3-4956caeabc6c	f	{(,)}
be9f2867-a90a-12bc-ac0b-9cb026acad07	f	{(,)}
254b5262-6dcc-5ea2-a359-ae2db7e3e5c6	f	{(,)}
6a604be3-6e3b-9a61-116e-5066665d63a8	f	{(,)}
d6a70516-64e6-7165-2e90-25a7071f9902	f	{(,)}
c043a00b-272e-1eac-c435-2abd7305e978	f	{(,)}
0cb8dddb-bc70-f440-e792-59b7bb34adcf	f	{["2026-03-06 00:00:00+00","2026-03-14 12:00:00+00")}
a0740989-9dac-c7b2-af31-1151cff9e70a	f	{(,)}
a4945bab-a340-df1a-a88d-8f76291a2a70	f	{(,)}
6260673b-693c-338d-f8b5-1a18f7fabd4a	f	{(,)}
709bed8d-b98a-fdaa-1542-420b056b178a	f	{(,)}
1498263e-1b09-a44a-09b0-62b03f78c69f	f	{(,)}
802f42b8-91e4-0db4-6c28-a4adb24aca12	f	{(,)}
9ef66110-3f51-0ad0-6c99-18a5a8791894	f	{(,)}
a8eff78d-003d-5ddb-57d7-68eaed8a3505	f	{(,)}
1885e54d-f55b-aba0-4632-a9db7b90e726	f	{(,)}
95e3d665-1185-c67a-cf8a-eb3e8d289a89	f	{(,)}
006201e1-c3c0-e325-a5b6-0effc3363248	f	{(,)}
8b69cb99-e2a1-9d4b-5f3f-5dd020d8bb7b	f	{(,)}
ee6707d2-413b-eefa-391d-48ffa21c2b23	f	{(,)}
07eb46ab-e116-a788-a4f5-624028345c8a	f	{(,)}
3ff209e8-0a6f-792e-ab55-9c1914342b86	f	{(,)}
83ab5b5b-7a5f-8643-fd0d-932684d88d8f	f	{(,)}
bcc39262-048c-fdd3-e3f3-5a3a6384fc74	f	{(,)}
acafa7b5-4c2f-0a1d-77fb-d48311704dc1	f	{(,)}
ee13c36b-50a8-4fd8-46e8-265c04c8d26b	f	{(,)}
8c67e5d6-8789-1027-a6f3-04bde74a9c63	t	{["2026-12-23 00:00:00+00","2026-12-25 10:00:00+00")}
67e4ef17-89db-ccd5-f1d0-0e330e2758bf	t	{["2026-03-03 00:00:00+00","2026-03-06 00:00:00+00")}
8a9ed523-77b4-8727-aa01-b8d3f2e26325	f	{(,)}
cfa96534-59e1-5bcf-4274-ae67fdde3f7c	f	{(,)}
97eaf76c-9769-560c-dd97-ffcc0ef41066	f	{(,)}
f631dbc3-e32f-9583-2dc8-afe8fdf6fc9d	f	{(,)}
2292c79b-f4c1-576f-216a-71f801c2e800	f	{(,)}
dd3b3297-335f-07cc-8aa1-31238b6cdad8	f	{(,)}
f81ed6cf-f5be-ed00-a02b-b49c8c2be954	f	{(,)}
6da4881d-98a7-7c0a-ae64-11c484677ca6	f	{(,)}
2046c9d8-02e4-8c3b-f045-1337a9d485f6	f	{(,)}
9cfb8a09-e353-e95a-6e91-1e856758a8a0	f	{(,)}
9f948b07-7037-3139-6d96-5716262b583d	f	{(,)}
25b4d955-1229-2d8f-a7f1-230ec6e51dd5	f	{(,)}
a34b2c20-d085-72be-317b-f4ae520d1614	f	{(,)}
57847962-e626-feca-a17c-c067ac8ca5ab	f	{(,)}
1419b6b8-4181-41fc-d09f-6e61e111f211	f	{(,)}
dd247140-777d-d313-9a16-6c4a89ef330c	f	{(,)}
2bfb957f-0412-fd45-05af-818e0019c76c	f	{(,)}
8497de5c-1bf8-576c-9c36-4a2eec1f2fa1	f	{(,)}
3daa7341-0f26-c61e-3862-faaae0532bfb	f	{(,)}
cb95cc20-d8a7-04ed-550e-70c562947262	f	{(,)}
97168c4b-2b17-08c3-211c-a14ce3106511	f	{(,)}
4bb0f51a-1c61-8c1c-6703-6e1a5839f0b3	f	{(,)}
fe95cc7b-03d2-2c40-f398-a203073635f7	f	{(,)}
657ab25f-ebea-412b-c721-3a3726966f14	f	{(,)}
770c31aa-8d2d-8180-7f6f-5a0c2d11f837	f	{(,)}
7606fe6f-a0df-1cc5-3a09-8f54b937bc13	f	{(,)}
bd686e2c-9f1a-abd6-c9a3-2b14b12f679f	f	{(,)}
fca5e4cb-9bd3-b8fe-a9ba-2c3b39293c8b	f	{(,)}
7daf30b0-9764-5c76-bf39-2d3b719cda6d	f	{(,)}
315f1dd7-a161-b70f-9d51-7f1dfd35f054	f	{(,)}
cb51b000-0128-e0fc-c335-52cbd20ace25	f	{(,)}
3172af5f-d8f2-22e4-551e-f0966877663a	f	{(,)}
d9f05dae-cd76-ad7a-fe6e-c8ef3ffd0c98	f	{(,)}
6590be80-359f-adda-b2db-bf3f9343165f	f	{(,)}
be084939-2ca8-821d-676f-0869e2b2744f	f	{(,)}
decbf806-a0ee-598a-4931-03bee450a132	f	{(,)}
a2208786-9349-e405-0c9e-76eac2753a77	f	{(,)}
639874df-06b2-29e3-5df3-6fd73081eb5f	f	{(,)}
c1ec878d-c0d7-a9f5-2139-effc3acec8ef	f	{(,)}
2f742eab-2058-7b46-f73a-ab0572266b4c	f	{(,)}
02b44752-6bcc-b418-524d-7ec3bcb2b949	f	{(,)}
20feb826-f7aa-1f98-6cdb-2a3fc2d6adce	f	{(,)}
4578a915-2255-4598-f635-590e64aaed07	f	{(,)}
e1ad77b5-3473-739e-e5e2-c8575bbc5f5d	f	{(,)}
1f91f21f-63d2-67c0-ce3b-8b2c5efa3313	t	{["2026-12-25 00:00:00+00","2026-12-25 10:21:55.129168+00")}
f455bf3a-5a13-c2da-780c-85d637987f60	f	{(,)}
446fca5d-596b-45a1-852e-6760aae4234c	f	{(,)}
47f38f54-fe88-f287-c4ef-a3c5fbc07b20	f	{(,)}
6a1e8996-0576-def7-1999-785d912e06b3	f	{(,)}
c7c628a9-1683-f2f8-a2de-a49816a4b32c	f	{(,)}
b5458a0e-88fd-7825-6f67-ca0b5d114acd	f	{(,)}
a0b6ec55-5613-7df9-bd70-01626226b664	f	{(,)}
e06e66d6-1907-78d6-dad7-24665ac1410f	f	{(,)}
b2e13cca-b7b6-3416-5e8b-23fbc53037c3	f	{(,)}
7ba63eca-f193-2327-7e7a-7898b542b367	f	{(,)}
bb337f53-0cba-cf6f-8603-f1b00cc3bd7e	f	{(,)}
bbd1d27a-f31f-b4e1-69f1-c970ad0ffa7e	f	{(,)}
0dc070b0-1892-d643-45b8-baa0da46cd0c	f	{(,)}
eb632d8b-8ccf-ec07-9c69-15d7816f9900	f	{(,)}
85e62cc0-63a6-1120-6c01-301db166a6d1	f	{(,)}
5d68492a-f32b-4e07-1992-a86d33be86f3	f	{(,)}
eacc2436-c72a-7c8b-c83e-955acd58b05f	f	{(,)}
febedd5b-8089-5244-df3c-85d8e25ac561	f	{(,)}
a2530b99-0fe0-2d9c-23c2-ab282905a834	f	{(,)}
a80e6bd1-b26a-3ddc-b460-1e1a441bc22b	f	{(,)}
54ec6c23-7a07-d4a3-0d27-debf89129ee0	f	{(,)}
33b21f7e-e572-7762-5fca-b648dce0add4	f	{(,)}
8cfaebd9-98ca-cdee-67c4-5930b9510fb0	f	{["2026-03-01 00:00:00+00","2026-03-31 00:00:00+00")}
40975a56-5c1f-9125-6131-255da4259b34	f	{(,)}
46250206-f6ed-9032-ca5b-8de3eda19c43	f	{(,)}
6adbe3fa-e760-a848-f821-ed348cd70ea7	f	{(,)}
62cac3ee-6e13-0357-6cdf-28ecb985955e	f	{(,)}
7f96b6f9-90cb-721e-c9aa-08330fd5970f	f	{(,)}
f90c6c51-4115-8a03-33d2-01a42c06650f	f	{(,)}
2ce806db-1457-8b3e-45ea-7e111d15b233	f	{(,)}
14ec64fa-a33e-34ae-dfaf-fc8d61ff6360	f	{(,)}
4befee54-a019-160d-fad1-983c3a313c6a	f	{(,)}
8786994b-c777-9c12-cd6e-0fd19a14e957	f	{(,)}
ece76c81-bd85-c314-1db2-4ae3e3b7d3a2	f	{(,)}
6c40dbb8-0ecd-930d-0518-eed842231ad5	f	{(,)}
ef5e45b4-e82d-702f-289a-fb2d8e46b4ac	f	{(,)}
5b62b3a0-655f-b7ca-5cd1-3373bc0938ba	f	{(,"2026-12-25 10:00:00+00")}
48e7f556-5b9f-9960-6b17-e76a0bffb5a1	f	{(,)}
2da56be2-6ecc-1ffa-3910-5c8f43cc54e9	f	{(,)}
a2278415-541c-e498-90a0-5592df92bd21	f	{(,)}
7b0433a7-99b3-3b91-4b33-efd2fa584816	f	{(,)}
24c17c6e-fd78-18a2-783a-1172cd9c5e2f	f	{(,)}
1ecda007-89cd-027b-a1a3-4167a7aae9d6	f	{(,)}
801c832b-5f5d-ad96-d218-c92a2b15bdb2	f	{(,)}
4f41dc53-91b6-d56b-3995-c20d479863ac	f	{(,)}
467ee3ed-b297-1db7-7442-681c39f9b6cd	f	{(,)}
7c42718a-e92d-f9a3-e91d-9437c40b7f1c	f	{(,)}
1fb99136-ef1a-a44a-21ba-99ef858b6f16	f	{(,)}
1da79810-4e07-b1ed-0bdb-ee01f34c63b6	f	{(,)}
eb6015cc-c6ff-f493-2776-70a2c727214e	f	{(,)}
c6a0ee83-bb89-0202-ad48-19babce8500c	f	{(,)}
606057db-ff71-c98a-57c7-6af4b279e83b	f	{(,)}
1994b29e-93ae-34e0-04d9-499d8475d076	f	{(,)}
50a511f3-d420-eddb-32e3-3040af9e4d66	f	{(,)}
74f3d2c6-3f62-1d53-56af-0dcc2cc35507	f	{(,)}
e8b75078-1296-6be2-3720-cf23089d665e	f	{(,)}
627d352b-b66b-9eae-3714-6da9f5bb2a8f	f	{(,)}
2b142303-3819-9c12-5b74-5b010943c4e7	f	{(,)}
9d5a175a-712c-e4f6-42fd-16d57f456a15	f	{(,)}
6722c6c5-5675-424d-1343-a94fcdfbf5c2	f	{(,)}
48af6d03-e6c8-6549-be3c-8897a5134db5	f	{(,)}
19d7a51a-94c6-cb70-f519-0bd09b1cdb1d	f	{(,)}
953088d7-e417-32e0-cf62-42deda5962e3	f	{(,)}
6fc18dd1-f177-48c9-8301-f59e3403322e	t	{["2026-03-04 00:00:00+00","2026-03-05 00:00:00+00")}
814474c7-ee7c-4da3-9b24-cb9eca33f621	t	{["2026-03-14 00:00:00+00","2026-03-15 00:00:00+00")}
7a1fbb29-3651-dbe0-ffbf-c86b1952b1ff	t	{["2026-12-23 00:00:00+00","2026-12-25 10:21:55.129168+00")}
\.


--
-- Data for Name: stale_day; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.stale_day (day) FROM stdin;
2026-12-23
2026-12-24
2026-12-25
\.


--
-- Data for Name: tpu; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.tpu (tpu_id, kind, project, region, zone, name, accelerator, chips, hosts, machine, topology, google_id, queued_resource, created_at, running_since, last_seen_at, deleted_at, in_assets, in_tpu_api, state_since) FROM stdin;
3	node	alpha	us-west4	us-west4-a	busy	tpu-v5e	4	1	v5litepod-4	\N	556674249722391474	\N	2026-12-25 00:00:00+00	2026-12-25 00:00:00+00	2026-12-25 10:21:55.129168+00	\N	t	t	\N
4	gce	alpha	us-central1	us-central1-a	idle	tpu-v5e	4	1	ct5lp-hightpu-4t	\N	312900791938967925	\N	2026-12-25 00:00:00+00	2026-12-25 00:00:00+00	2026-12-25 10:21:55.129168+00	\N	t	f	2026-12-25 00:00:00+00
1	node	beta	us-central1	us-central1-a	twin	tpu-v5e	4	1	v5litepod-4	\N	299342663903453523	\N	2026-12-25 00:00:00+00	2026-12-25 00:00:00+00	2026-12-25 10:21:55.129168+00	\N	t	t	\N
2	node	beta	us-central1	us-central1-a	quiet	tpu-v5e	4	1	v5litepod-4	\N	514628809467467109	\N	2026-12-25 00:00:00+00	2026-12-25 00:00:00+00	2026-12-25 10:21:55.129168+00	\N	t	t	\N
\.


--
-- Data for Name: tpu_sample; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.tpu_sample (tpu_id, from_time, duty_cycle, tensorcore, memory, idle_seconds, busy, attribution) FROM stdin;
4	2026-12-25 00:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 00:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 01:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 02:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 03:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 04:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 05:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 06:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 07:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 08:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:15:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:20:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:25:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:30:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:35:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:40:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:45:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:50:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 09:55:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 10:00:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 10:05:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 10:10:00+00	\N	0	\N	\N	f	instance
4	2026-12-25 10:15:00+00	\N	0	\N	\N	f	instance
3	2026-12-25 00:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 00:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 01:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 02:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 03:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 04:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 05:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 06:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 07:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 08:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:15:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:20:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:25:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:30:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:35:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:40:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:45:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:50:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 09:55:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 10:00:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 10:05:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 10:10:00+00	0.8	0.3	0.25	\N	t	only_node
3	2026-12-25 10:15:00+00	0.8	0.3	0.25	\N	t	only_node
\.


--
-- Data for Name: tpu_span; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.tpu_span (tpu_id, from_time, to_time, state, plan, labels, billed, assumed) FROM stdin;
1	2026-12-25 00:00:00+00	2026-12-25 10:21:55.129168+00	READY	on_demand	{}	t	t
1	2026-12-25 10:21:55.129168+00	\N	READY	on_demand	{}	t	f
2	2026-12-25 00:00:00+00	2026-12-25 10:21:55.129168+00	READY	on_demand	{}	t	t
2	2026-12-25 10:21:55.129168+00	\N	READY	on_demand	{}	t	f
3	2026-12-25 00:00:00+00	2026-12-25 10:21:55.129168+00	READY	on_demand	{"team": "vision"}	t	t
3	2026-12-25 10:21:55.129168+00	\N	READY	on_demand	{"team": "vision"}	t	f
4	2026-12-25 00:00:00+00	2026-12-25 10:21:55.129168+00	RUNNING	on_demand	{}	t	t
4	2026-12-25 10:21:55.129168+00	\N	RUNNING	on_demand	{}	t	f
\.


--
-- Data for Name: tpu_usage; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.tpu_usage (tpu_id, hour, busy_slots, idle_slots, duty_cycle, tensorcore, memory, idle_seconds, active_share, after_gap, attribution) FROM stdin;
4	2026-12-25 10:00:00+00	0	15	\N	0	\N	\N	0	f	instance
4	2026-12-25 00:00:00+00	0	4095	\N	0	\N	\N	0	t	instance
4	2026-12-25 03:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-25 08:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-25 06:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-25 02:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-25 07:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-25 09:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-25 04:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-25 05:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
4	2026-12-25 01:00:00+00	0	4095	\N	0	\N	\N	0	f	instance
3	2026-12-25 00:00:00+00	4095	0	0.8	0.3	0.25	\N	1	t	only_node
3	2026-12-25 10:00:00+00	15	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-25 04:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-25 09:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-25 07:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-25 02:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-25 06:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-25 01:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-25 05:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-25 03:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
3	2026-12-25 08:00:00+00	4095	0	0.8	0.3	0.25	\N	1	f	only_node
\.


--
-- Data for Name: unattributed_usage; Type: TABLE DATA; Schema: tco_internal; Owner: -
--

COPY tco_internal.unattributed_usage (project, kind, hour, zone, host, busy_slots, idle_slots, duty_cycle, tensorcore, memory, idle_seconds) FROM stdin;
beta	node	2026-12-25 01:00:00+00	us-central1-a	989528837274186570	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 00:00:00+00	us-central1-a	455364517434220045	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 02:00:00+00	us-central1-a	989528837274186570	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 10:00:00+00	us-central1-a	455364517434220045	15	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 08:00:00+00	us-central1-a	455364517434220045	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 01:00:00+00	us-central1-a	455364517434220045	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 07:00:00+00	us-central1-a	989528837274186570	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 02:00:00+00	us-central1-a	455364517434220045	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 09:00:00+00	us-central1-a	989528837274186570	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 00:00:00+00	us-central1-a	989528837274186570	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 08:00:00+00	us-central1-a	989528837274186570	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 06:00:00+00	us-central1-a	455364517434220045	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 04:00:00+00	us-central1-a	455364517434220045	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 03:00:00+00	us-central1-a	455364517434220045	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 09:00:00+00	us-central1-a	455364517434220045	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 10:00:00+00	us-central1-a	989528837274186570	15	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 03:00:00+00	us-central1-a	989528837274186570	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 06:00:00+00	us-central1-a	989528837274186570	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 05:00:00+00	us-central1-a	989528837274186570	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 04:00:00+00	us-central1-a	989528837274186570	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 07:00:00+00	us-central1-a	455364517434220045	4095	0	0.5	0.05	0.25	\N
beta	node	2026-12-25 05:00:00+00	us-central1-a	455364517434220045	4095	0	0.5	0.05	0.25	\N
\.


--
-- Name: billing_load_load_id_seq; Type: SEQUENCE SET; Schema: tco_internal; Owner: -
--

SELECT pg_catalog.setval('tco_internal.billing_load_load_id_seq', 4, true);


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
-- Name: TABLE named_cluster; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.named_cluster TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.named_cluster TO operator;


--
-- Name: TABLE cluster_facts; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.cluster_facts TO reader;
GRANT SELECT ON TABLE tco_internal.cluster_facts TO operator;


--
-- Name: TABLE gcp_cursor; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.gcp_cursor TO reader;
GRANT SELECT ON TABLE tco_internal.gcp_cursor TO operator;


--
-- Name: TABLE commitment; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.commitment TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.commitment TO operator;


--
-- Name: TABLE tpu; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.tpu TO reader;
GRANT SELECT ON TABLE tco_internal.tpu TO operator;


--
-- Name: TABLE billing_file; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_file TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_file TO operator;


--
-- Name: TABLE billing_row; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_row TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_row TO operator;


--
-- Name: TABLE billing; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.billing TO reader;
GRANT SELECT ON TABLE tco.billing TO operator;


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
-- Name: TABLE daily_cost; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_cost TO reader;
GRANT SELECT ON TABLE tco_internal.daily_cost TO operator;


--
-- Name: TABLE live_showback; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.live_showback TO reader;
GRANT SELECT ON TABLE tco_internal.live_showback TO operator;


--
-- Name: TABLE open_entry; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.open_entry TO reader;
GRANT SELECT ON TABLE tco_internal.open_entry TO operator;


--
-- Name: TABLE report_showback; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_showback TO reader;
GRANT SELECT ON TABLE tco.report_showback TO operator;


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
-- Name: FUNCTION reclassify_billing(); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.reclassify_billing() TO operator;


--
-- Name: PROCEDURE refresh_reports(IN options jsonb); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON PROCEDURE tco.refresh_reports(IN options jsonb) TO operator;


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
-- Name: FUNCTION unload_billing(load_id numeric); Type: ACL; Schema: tco; Owner: -
--

GRANT ALL ON FUNCTION tco.unload_billing(load_id numeric) TO operator;


--
-- Name: FUNCTION add_tpu(seen tco_internal.sighting, at timestamp with time zone, backfill interval); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.add_tpu(seen tco_internal.sighting, at timestamp with time zone, backfill interval) TO operator;


--
-- Name: TABLE tpu_span; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.tpu_span TO reader;
GRANT SELECT ON TABLE tco_internal.tpu_span TO operator;


--
-- Name: TABLE tpu_worker_map; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.tpu_worker_map TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.tpu_worker_map TO operator;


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
-- Name: TABLE billing_load; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.billing_load TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.billing_load TO operator;


--
-- Name: FUNCTION begin_load(source text, path text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.begin_load(source text, path text) TO operator;


--
-- Name: FUNCTION begin_pass(at timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.begin_pass(at timestamp with time zone) TO operator;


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
-- Name: TABLE live_month; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.live_month TO reader;
GRANT SELECT ON TABLE tco_internal.live_month TO operator;


--
-- Name: FUNCTION close_prices(catalog_name text, chosen tco_internal.price_line[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.close_prices(catalog_name text, chosen tco_internal.price_line[]) TO operator;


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
-- Name: FUNCTION end_span(which bigint, at timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.end_span(which bigint, at timestamp with time zone) TO operator;


--
-- Name: FUNCTION find_tpu(seen tco_internal.sighting); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.find_tpu(seen tco_internal.sighting) TO operator;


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
-- Name: TABLE reservation; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.reservation TO reader;
GRANT SELECT ON TABLE tco_internal.reservation TO operator;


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
-- Name: FUNCTION finish_load(load bigint, load_format text, replace text, given_currency text, days date[], load_notes text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.finish_load(load bigint, load_format text, replace text, given_currency text, days date[], load_notes text) TO operator;


--
-- Name: TABLE tpu_finding; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.tpu_finding TO reader;
GRANT SELECT ON TABLE tco.tpu_finding TO operator;


--
-- Name: TABLE announced_finding; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.announced_finding TO reader;
GRANT SELECT ON TABLE tco_internal.announced_finding TO operator;


--
-- Name: TABLE ingest_log; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.ingest_log TO reader;
GRANT SELECT ON TABLE tco_internal.ingest_log TO operator;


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
-- Name: TABLE changed_day; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.changed_day TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco_internal.changed_day TO operator;


--
-- Name: FUNCTION note_change(origin text, days date[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.note_change(origin text, days date[]) TO operator;


--
-- Name: FUNCTION note_period(from_time timestamp with time zone, to_time timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.note_period(from_time timestamp with time zone, to_time timestamp with time zone) TO operator;


--
-- Name: TABLE accelerator; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.accelerator TO reader;
GRANT SELECT ON TABLE tco.accelerator TO operator;


--
-- Name: TABLE team_rule; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.team_rule TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.team_rule TO operator;


--
-- Name: TABLE long_tpu_charge; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.long_tpu_charge TO reader;
GRANT SELECT ON TABLE tco_internal.long_tpu_charge TO operator;


--
-- Name: TABLE current_input; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.current_input TO reader;
GRANT SELECT ON TABLE tco_internal.current_input TO operator;


--
-- Name: TABLE rollup_input; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.rollup_input TO reader;
GRANT SELECT ON TABLE tco_internal.rollup_input TO operator;


--
-- Name: TABLE stale_day; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.stale_day TO reader;
GRANT SELECT ON TABLE tco_internal.stale_day TO operator;


--
-- Name: FUNCTION note_stale_days(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.note_stale_days() TO operator;


--
-- Name: FUNCTION operator_mark(); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.operator_mark() TO operator;


--
-- Name: TABLE list_price; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.list_price TO reader;
GRANT SELECT ON TABLE tco.list_price TO operator;


--
-- Name: FUNCTION read_cluster_use(path oid, options jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.read_cluster_use(path oid, options jsonb) TO operator;


--
-- Name: FUNCTION read_cluster_use(path text, options jsonb); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.read_cluster_use(path text, options jsonb) TO operator;


--
-- Name: FUNCTION record_deletions(deleted tco_internal.deletion[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.record_deletions(deleted tco_internal.deletion[]) TO operator;


--
-- Name: FUNCTION refresh_step(rebuild boolean); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.refresh_step(rebuild boolean) TO operator;


--
-- Name: FUNCTION replace_month(fresh tco_internal.live_month, replace text); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.replace_month(fresh tco_internal.live_month, replace text) TO operator;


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
-- Name: TABLE daily_rate; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_rate TO reader;
GRANT SELECT ON TABLE tco_internal.daily_rate TO operator;


--
-- Name: TABLE daily_reconciliation; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_reconciliation TO reader;
GRANT SELECT ON TABLE tco_internal.daily_reconciliation TO operator;


--
-- Name: TABLE daily_use; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.daily_use TO reader;
GRANT SELECT ON TABLE tco_internal.daily_use TO operator;


--
-- Name: FUNCTION roll_up(the_day date); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.roll_up(the_day date) TO operator;


--
-- Name: FUNCTION see_tpu(seen tco_internal.sighting, from_assets boolean, at timestamp with time zone, backfill interval); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.see_tpu(seen tco_internal.sighting, from_assets boolean, at timestamp with time zone, backfill interval) TO operator;


--
-- Name: FUNCTION set_cursor(step text, place text, at timestamp with time zone); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.set_cursor(step text, place text, at timestamp with time zone) TO operator;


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
-- Name: FUNCTION store_usage(in_project text, of_kind text, window_from timestamp with time zone, window_to timestamp with time zone, retention interval, readings tco_internal.reading[]); Type: ACL; Schema: tco_internal; Owner: -
--

GRANT ALL ON FUNCTION tco_internal.store_usage(in_project text, of_kind text, window_from timestamp with time zone, window_to timestamp with time zone, retention interval, readings tco_internal.reading[]) TO operator;


--
-- Name: TABLE accelerator_rule; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.accelerator_rule TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.accelerator_rule TO operator;


--
-- Name: TABLE billing_load; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.billing_load TO reader;
GRANT SELECT ON TABLE tco.billing_load TO operator;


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
-- Name: TABLE gcp_scope; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.gcp_scope TO reader;
GRANT SELECT,INSERT,DELETE,UPDATE ON TABLE tco.gcp_scope TO operator;


--
-- Name: TABLE ingest_run; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.ingest_run TO reader;
GRANT SELECT ON TABLE tco.ingest_run TO operator;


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
-- Name: TABLE cluster_rent; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.cluster_rent TO reader;
GRANT SELECT ON TABLE tco_internal.cluster_rent TO operator;


--
-- Name: TABLE report_cluster; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_cluster TO reader;
GRANT SELECT ON TABLE tco.report_cluster TO operator;


--
-- Name: TABLE last_refresh; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.last_refresh TO reader;
GRANT SELECT ON TABLE tco_internal.last_refresh TO operator;


--
-- Name: TABLE report_commitment; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_commitment TO reader;
GRANT SELECT ON TABLE tco.report_commitment TO operator;


--
-- Name: TABLE report_commitment_use; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_commitment_use TO reader;
GRANT SELECT ON TABLE tco.report_commitment_use TO operator;


--
-- Name: TABLE report_cost_change; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_cost_change TO reader;
GRANT SELECT ON TABLE tco.report_cost_change TO operator;


--
-- Name: TABLE report_daily_cost; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_daily_cost TO reader;
GRANT SELECT ON TABLE tco.report_daily_cost TO operator;


--
-- Name: TABLE report_daily_use; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_daily_use TO reader;
GRANT SELECT ON TABLE tco.report_daily_use TO operator;


--
-- Name: TABLE report_depreciation; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_depreciation TO reader;
GRANT SELECT ON TABLE tco.report_depreciation TO operator;


--
-- Name: TABLE open_finding; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.open_finding TO reader;
GRANT SELECT ON TABLE tco_internal.open_finding TO operator;


--
-- Name: TABLE report_finding; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_finding TO reader;
GRANT SELECT ON TABLE tco.report_finding TO operator;


--
-- Name: TABLE report_freshness; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_freshness TO reader;
GRANT SELECT ON TABLE tco.report_freshness TO operator;


--
-- Name: TABLE report_month_to_date; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_month_to_date TO reader;
GRANT SELECT ON TABLE tco.report_month_to_date TO operator;


--
-- Name: TABLE report_reconciliation; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_reconciliation TO reader;
GRANT SELECT ON TABLE tco.report_reconciliation TO operator;


--
-- Name: TABLE report_rent_curve; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_rent_curve TO reader;
GRANT SELECT ON TABLE tco.report_rent_curve TO operator;


--
-- Name: TABLE report_trust; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.report_trust TO reader;
GRANT SELECT ON TABLE tco.report_trust TO operator;


--
-- Name: TABLE tpu; Type: ACL; Schema: tco; Owner: -
--

GRANT SELECT ON TABLE tco.tpu TO reader;
GRANT SELECT ON TABLE tco.tpu TO operator;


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
-- Name: SEQUENCE billing_load_load_id_seq; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON SEQUENCE tco_internal.billing_load_load_id_seq TO reader;
GRANT SELECT,USAGE ON SEQUENCE tco_internal.billing_load_load_id_seq TO operator;


--
-- Name: TABLE gcp_project; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.gcp_project TO reader;
GRANT SELECT ON TABLE tco_internal.gcp_project TO operator;


--
-- Name: TABLE privilege; Type: ACL; Schema: tco_internal; Owner: -
--

GRANT SELECT ON TABLE tco_internal.privilege TO reader;
GRANT SELECT ON TABLE tco_internal.privilege TO operator;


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


