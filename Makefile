EXTENSION = tco
EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" tco.control)

# These goals install the packages they lack, PGXS among them, so they cannot rely on it.
SANDBOX_GOALS = demo psql test bench lint format dashboard test-dashboard sanitize fuzz \
	test-versions test-packages test-buckets test-slurm test-demo reference dist deb freeze
OTHER_GOALS = $(filter-out $(SANDBOX_GOALS),$(MAKECMDGOALS))

ifneq ($(filter $(SANDBOX_GOALS),$(MAKECMDGOALS)),)

# A path or a JSON text is passed on as it was typed, even with a dollar sign in it.
override BILL := $(value BILL)
override OPTIONS := $(value OPTIONS)
export BILL OPTIONS

.NOTPARALLEL:
.PHONY: $(SANDBOX_GOALS) $(OTHER_GOALS)
$(SANDBOX_GOALS):
	@bash test/scripts/$@.sh $(ONLY)

# As in "make clean test".
$(OTHER_GOALS):
	@$(MAKE) --no-print-directory $@

else

MODULE_big = tco
OBJS = $(patsubst %.c,%.o,$(sort $(shell find src -name '*.c')))
PARTS = $(addprefix sql/install/,$(shell cat sql/install/order.txt))
RELEASES = $(notdir $(patsubst %/,%,$(wildcard sql/update/*/)))
DATA_built = build/tco--$(EXTVERSION).sql $(RELEASES:%=build/tco--%--$(EXTVERSION).sql)
PG_CPPFLAGS = -Isrc -DTCO_VERSION='"$(EXTVERSION)"'
# Before PostgreSQL 16, calls within the library would otherwise go through the dynamic linker.
SHLIB_LINK = -Wl,-Bsymbolic-functions -lz -lcurl -ljansson -lexpat -lcrypto
# An installation that has GNU libiconv, as conda's does, also has its header in place of libc's.
SHLIB_LINK += $(if $(wildcard $(libdir)/libiconv.so),-liconv)
EXTRA_CLEAN = build

REGRESS = $(basename $(notdir $(sort $(wildcard sql/*.sql))))
REGRESS_OPTS = --load-extension=tco --encoding=UTF8 --no-locale

PG_CONFIG ?= pg_config
override with_llvm = no
PGXS := $(shell $(PG_CONFIG) --pgxs)
ifeq ($(wildcard $(PGXS)),)
$(error PostgreSQL's build files are missing: install the server's headers, or set PG_CONFIG)
endif
include $(PGXS)

$(OBJS): $(shell find src -name '*.h') tco.control build/built-for

# This file changes with the server and the flags, so that no object outlives them.
export TCO_BUILT_FOR := $(VERSION) $(includedir_server) $(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
.PHONY: always
build/built-for: always
	@mkdir -p build
	@[ "$$(cat $@ 2>/dev/null)" = "$$TCO_BUILT_FOR" ] || printf '%s\n' "$$TCO_BUILT_FOR" > $@

build/tco--$(EXTVERSION).sql: $(PARTS) sql/install/order.txt
	@mkdir -p build
	cat $(PARTS) > $@

# sql/update/README.md explains these parts.
build/tco--%--$(EXTVERSION).sql: $(wildcard sql/update/*.s* sql/update/*/*.sql) $(PARTS) sql/install/order.txt
	@mkdir -p build
	{ cat sql/update/begin.sql sql/update/$*/before*.sql && \
		sed -E -f sql/update/replace.sed $(filter-out %/install_only.sql,$(PARTS)) && \
		cat sql/update/$*/after*.sql sql/update/end.sql; } > $@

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
