
-- The reporting currency. Its check needs a new function, and so is added afterwards.
ALTER TABLE tco.showback_policy ADD currency text;
