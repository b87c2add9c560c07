# shellcheck shell=bash
# Set-up shared by the scripts. Sourcing it moves to the root of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs the missing Debian packages of the named jobs.
install_debian_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian: going on with the packages that are here." \
            "scripts/debian-packages.txt lists what is needed." >&2
        return
    fi
    local package job missing=() as_root=()
    while read -r package job; do
        [[ $package != \#* && " $* " == *" $job "* ]] || continue
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done <scripts/debian-packages.txt
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Takes the Python tools from .venv, unless another environment is active.
use_python_packages() {
    [[ -z ${VIRTUAL_ENV:-} ]] || return 0
    if ! cmp -s scripts/python-packages.txt .venv/installed.txt; then
        [[ -x .venv/bin/pip ]] || python3 -m venv .venv
        .venv/bin/pip install --quiet --disable-pip-version-check -r scripts/python-packages.txt
        cp scripts/python-packages.txt .venv/installed.txt
    fi
    export VIRTUAL_ENV=$PWD/.venv
}

# build DIRECTORY [MESON OPTION...]
build() {
    local directory=$1 again=()
    shift
    [[ ! -f $directory/build.ninja ]] || again=(--reconfigure)
    local log
    log=$(meson setup "${again[@]}" "$directory" "$@") || {
        echo "$log" >&2
        return 1
    }
    ninja -C "$directory"
}

# run_c_tests DIRECTORY [SLOWNESS]. The time limits only catch a hang, so they suit sanitizers too.
run_c_tests() {
    meson test -C "$1" --print-errorlogs --timeout-multiplier "${2:-20}"
}

# Runs a tool from the Python environment.
py() {
    "$VIRTUAL_ENV/bin/python" -m "$@"
}

# Builds the Python package and installs it in that environment.
install_python_package() {
    PATH=$VIRTUAL_ENV/bin:$PATH py pip install --quiet --disable-pip-version-check \
        --no-build-isolation --no-deps --force-reinstall --config-settings build-dir=build-python .
}
