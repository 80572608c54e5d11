# Sourced by the scripts, once they have set `root`.

# set_up [EXTRA...]: make .venv ready, with the first Python that is new enough.
set_up() {
  for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      "$python" "$root/scripts/setup_venv.py" "$@" || exit 2
      return
    fi
  done
  echo "havilering needs Python 3.11 or newer, and none is on the PATH." >&2
  exit 2
}
