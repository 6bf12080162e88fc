
-- From 0.1.0: what commitment advice for any provider leaves unused.

DROP FUNCTION tco_internal.commitment_question;
