
ALTER TABLE tco.showback_policy ADD CHECK (tco_internal.check_currency(currency, 'currency'));
