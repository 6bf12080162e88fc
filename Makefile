EXTENSION = tco
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" tco.control)

# These goals install the packages they lack, PGXS among them, so they cannot rely on it.
SANDBOX_GOALS = demo psql test bench lint format

ifneq ($(filter $(SANDBOX_GOALS),$(MAKECMDGOALS)),)

.PHONY: $(SANDBOX_GOALS)
$(SANDBOX_GOALS):
	@bash test/$@.sh $(ONLY)

else

MODULE_big = tco
OBJS = $(patsubst %.c,%.o,$(wildcard src/*.c src/*/*.c))
DATA_built = build/tco--$(EXTVERSION).sql
DATA = $(wildcard sql/update/tco--*.sql)
PG_CPPFLAGS = -Isrc -DTCO_VERSION='"$(EXTVERSION)"'
SHLIB_LINK = -lz -lcurl -ljansson -lcrypto
EXTRA_CLEAN = build

REGRESS = $(basename $(notdir $(sort $(wildcard sql/*.sql))))
REGRESS_OPTS = --load-extension=tco --encoding=UTF8 --no-locale

PG_CONFIG ?= pg_config
override with_llvm = no
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

$(OBJS): $(wildcard src/*.h src/*/*.h) tco.control

# The folder is a prerequisite so that removing or renaming a part rebuilds the script.
$(DATA_built): $(sort $(wildcard sql/install/*.sql)) sql/install
	@mkdir -p build
	cat $(filter %.sql,$^) > $@

# The server exports a function json_object(), and a call that is meant for jansson's would reach it.
all: build/symbols-checked
build/symbols-checked: $(shlib)
	@for library in $< $$(ldd $< | sed -n 's/.*libjansson.* => \(.*\) (.*/\1/p'); do \
		relocations=$$(objdump -R $$library) || exit 1; \
		if echo "$$relocations" | grep -Eq ' json_object(@|$$)'; then \
			echo "$$library would crash the server: it binds json_object() at run time." >&2; \
			echo "Use a jansson that is linked with -Bsymbolic-functions, such as Debian's." >&2; \
			exit 1; \
		fi; \
	done
	@mkdir -p build && touch $@

.PHONY: print-cppflags
print-cppflags:
	@printf '%s\n' $(CPPFLAGS)

endif
