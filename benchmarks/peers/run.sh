#!/bin/sh
# Usage: run.sh PYTHON
# Installs the pinned peers into .peers/, then times them in a network namespace with only loopback.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
peers=${here%/benchmarks/peers}/.peers

fail() {
    printf 'run.sh: %s\n' "$1" >&2
    exit 1
}

pins() {
    cat "$here/requirements.txt" "$here/package.json" "$here/package-lock.json"
}

install_peers() {
    rm -rf "$peers"
    "$python" -m venv "$peers/venv"
    "$peers/venv/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: \
        --requirement "$here/requirements.txt"
    cp "$here/package.json" "$here/package-lock.json" "$peers"
    (
        cd "$peers"
        npm ci --ignore-scripts --include=optional --no-audit --no-fund
        # probity brings three coding clients for its rules that ask a model. Without them it cannot ask one.
        rm -rf node_modules/@anthropic-ai node_modules/@github node_modules/@openai
    )
    pins >"$peers/installed"
}

[ $# -eq 1 ] || fail 'usage: run.sh PYTHON'
python=$1
node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null ||
    fail 'probity needs Node.js 22 or later on PATH'
command -v curl >/dev/null || fail "sasy-guard's hooks need curl on PATH"
pins | cmp -s - "$peers/installed" || install_peers >&2

loopback_up="PATH=\$PATH:/usr/sbin:/sbin ip link set lo up"
# The first form needs root; the second, unprivileged user namespaces.
for options in -n -rn; do
    if unshare "$options" sh -c "$loopback_up" 2>/dev/null; then
        exec unshare "$options" sh -c "$loopback_up"' && exec "$@"' sh "$python" -m benchmarks.peers
    fi
done
fail 'the peers run only in a network namespace, which needs Linux, unshare and ip'
