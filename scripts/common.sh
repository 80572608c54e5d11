# Sourced by the scripts, once they have set `root`.

# Modules are byte-compiled when they are first imported, not when they are installed. This would have every run redo it.
unset PYTHONDONTWRITEBYTECODE

# set_up [EXTRA...]: make .venv ready, with the first Python for which Numba and OR-Tools both have wheels.
set_up() {
  is_supported='import sys, sysconfig
is_usual = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
sys.exit(not (is_usual and (3, 11) <= sys.version_info[:2] <= (3, 14)))'
  for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$python" -c "$is_supported" 2>/dev/null; then
      "$python" "$root/scripts/setup_venv.py" "$@" || exit 2
      return
    fi
  done
  echo "havilering needs CPython 3.11 to 3.14, not a free-threaded build, and none is on the PATH." >&2
  exit 2
}

QUICK_TESTS="tests/rules tests/formats tests/dealing tests/package/test_released.py tests/package/test_versions.py
  tests/bots/test_play.py tests/search/test_rebuild.py"

# test_each_file AT_ONCE MARKS PYTHON [PATH...]: run the tests that pytest finds with those marks, a process to each file.
# That gives memory back. Two of pytest-xdist's workers, which last the whole run, grow past 2 GB.
test_each_file() {
  at_once=$1 marks=$2 python=$3
  shift 3
  found=$("$python" -m pytest --collect-only -qq -p no:cacheprovider -m "$marks" "$@") || case $? in
    5) return 0 ;; # no test has those marks
    *) echo "$found" && return 1 ;;
  esac
  echo "$found" | sed -n 's/^\(.*\.py\): [0-9]*$/\1/p' |
    xargs -P "$at_once" -n 1 "$python" -m pytest -q -p no:cacheprovider -m "$marks"
}

# test_compiled PYTHON [PATH...]: compile every kernel, and then run the tests in under 2 GB.
test_compiled() (
  "$1" -m havilering compile >/dev/null || exit
  export HAVILERING_ALL_COMPILED=1
  status=0
  test_each_file 2 "not alone" "$@" || status=$?
  test_each_file 1 alone "$@" || status=$?
  exit $status
)
