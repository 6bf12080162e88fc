# shellcheck shell=bash
# tco under AddressSanitizer and UBSan. Part of sandbox.sh, whose sandboxes get this build while
# SANITIZER_REPORTS names a folder.

SANITIZED_TREE=build/sanitized

# Builds in a copy of the sources, so that no other target can pick up a sanitized object.
# With FUZZ_EDGES, the build also counts the edges and the lines that run.
build_sanitized() {
	local tree=$SANITIZED_TREE wraps counting=
	mkdir -p $tree/src
	find $tree -type f ! -name '*.o' ! -name '*.gcno' ! -name built-for -delete
	tar -c --format=posix --exclude='*.o' Makefile tco.control sql src | tar -C $tree -x
	cp -p test/sanitize/palloc_guard.c test/sanitize/ubsan_options.c $tree/src/
	wraps=$(sed -n 's/^WRAP([^,]*, \([A-Za-z0-9_]*\),.*/,--wrap=\1/p' $tree/src/palloc_guard.c | tr -d '\n')
	if [ -n "${FUZZ_EDGES:-}" ]; then
		quietly gcc -O2 -fPIC -c test/sanitize/edge_count.c -o $tree/edge_count.o
		counting="-fsanitize-coverage=trace-pc --coverage"
	fi

	# The server's -fwrapv would hide signed overflow from UBSan. Its runtime is linked in, so that
	# its options and its log are apart from those of libasan.
	quietly make -C $tree -j"$(nproc)" install DESTDIR="$SANDBOX_ROOT" \
		LDFLAGS_SL="-static-libubsan -Wl,--exclude-libs,ALL ${counting:+edge_count.o}" \
		COPT="-O1 -g -fno-omit-frame-pointer -fno-wrapv -fno-lto -Wp,-U_FORTIFY_SOURCE $counting \
			-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -Wl$wraps"
}

# Installs that build, and has the sandbox's server load the runtime first, as it demands.
install_sanitized() {
	local server runtime
	build_sanitized
	server=$(sandbox_path --bindir)/postgres
	runtime=$(ldd "$(sandbox_path --pkglibdir)/tco.so" | sed -n 's/.*libasan.* => \(.*\) (.*/\1/p')
	[ -f "$runtime" ] || die "the sanitized tco.so is not linked with libasan"
	quietly gcc -shared -fPIC -Wl,-z,initfirst test/sanitize/start_first.c -o "$SANDBOX_ROOT/start_first.so"

	# The server frees little at exit, and measures its stack by the addresses of variables.
	mv "$server" "$server.real"
	cat >"$server" <<-END
		#!/usr/bin/env bash
		export ASAN_OPTIONS=log_path=$SANITIZER_REPORTS/report:handle_abort=1:detect_leaks=0:detect_stack_use_after_return=0:quarantine_size_mb=64:malloc_context_size=8:${ASAN_OPTIONS:-}
		export UBSAN_OPTIONS=log_path=$SANITIZER_REPORTS/report:print_stacktrace=1
		# The modes that initdb uses never load tco.
		case \$1 in --boot | --check | --single | -V) ;; *) export LD_PRELOAD=$runtime:$SANDBOX_ROOT/start_first.so ;; esac
		# pg_ctl restart runs the program that the server takes itself for.
		exec -a "$server" "$server.real" "\$@"
	END
	chmod 755 "$server"
}

# Runs a command whose sandboxes are sanitized. Fails if it does, or if any process left a report.
with_sanitizers() (
	reports=$(mktemp -d /tmp/tco-reports.XXXXXX)
	trap 'rm -rf "$reports"' EXIT
	trap 'exit 130' INT TERM HUP
	give_to_server "$reports"
	status=0 kept=build/sanitizer-reports
	rm -rf $kept
	SANITIZER_REPORTS=$reports "$@" || status=$?
	if [ -n "$(ls "$reports")" ]; then
		mkdir -p $kept
		cp "$reports"/* $kept
		head -n 30 $kept/* >&2
		die "the sanitizers found faults; their reports are in $kept"
	fi
	echo "No sanitizer reports."
	exit $status
)
