# Turns parts of the install script into statements that can run where their objects exist already.

# A row type is created unless it exists. A change to a released one is written in a "before" file.
/^CREATE TYPE [^ ]+ AS \(/{
	:row_type
	/;$/!{
		N
		b row_type
	}
	s/.*/DO $type$ BEGIN\n&\nEXCEPTION WHEN duplicate_object THEN NULL;\nEND $type$;/
	b
}

# These have no such form. A new one is written in a "before" file too.
/^CREATE (TYPE|CAST|OPERATOR|AGGREGATE) /{
	:statement
	/;$/!{
		N
		b statement
	}
	d
}
s/^CREATE (FUNCTION|PROCEDURE|VIEW|TRIGGER) /CREATE OR REPLACE \1 /
s/^CREATE (TABLE|SEQUENCE|INDEX|UNIQUE INDEX) /CREATE \1 IF NOT EXISTS /
