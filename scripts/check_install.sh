#!/usr/bin/env bash
# Installs Oddsmith as a user would, outside the checkout, and runs its main commands.
# Usage: [PYTHON=python3.13] scripts/check_install.sh wheel|git [all]
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

how="$1" extra="${2:+[$2]}" python="$(find_python)"
place="$(mktemp -d)"
trap 'rm -rf "$place"' EXIT
cd "$place"
"$python" -m venv venv
pip=(venv/bin/pip --quiet --disable-pip-version-check)

if [[ "$how" == wheel ]]; then
  "${pip[@]}" wheel --no-deps "$root"
  wanted="$(echo ./oddsmith-*.whl)$extra"
else
  wanted="oddsmith$extra @ git+file://localhost$root" # Older pip refuses a URL with no host.
fi
"${pip[@]}" install --constraint "$root/constraints.txt" "$wanted"
cp -r "$root/examples" .
venv/bin/python -I "$root/scripts/try_installed.py" ${extra:+--all}
echo "The install from $how${extra:+ with $extra} works on $(venv/bin/python --version)."
