# Sourced by the other scripts: makes .venv with the locked dependencies, once, and activates it.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
if ! cmp -s "$root/requirements-dev.txt" "$root/.venv/installed.txt"; then
  echo "Setting up $root/.venv" >&2
  "${PYTHON:-python3}" -m venv "$root/.venv"
  "$root/.venv/bin/pip" install --quiet -r "$root/requirements-dev.txt" --editable "$root" >&2
  cp "$root/requirements-dev.txt" "$root/.venv/installed.txt"
fi
source "$root/.venv/bin/activate"
