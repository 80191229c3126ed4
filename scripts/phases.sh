# shellcheck shell=bash
# Runs a script's commands as named phases, some of them side by side, and reports how each went.
set -o pipefail

phase_logs=$PWD/target/phases
exec 3>&1

# phase NAME COMMAND...
# Prints the command's output with the name before each line, and keeps it in NAME.log.
phase() {
  local name=$1 start=$SECONDS result=ok TIMEFORMAT='%0R %0U %0S' line wall user system
  local log=$phase_logs/$name.log times=$phase_logs/$name.times
  shift
  mkdir -p "$phase_logs"
  { time "$@" </dev/null 2>&1 3>&-; } 2>"$times" | tee "$log" |
    while IFS= read -r line || [ -n "$line" ]; do
      printf '%-12s| %s\n' "$name" "$line" >&3
    done || result=FAILED
  read -r wall user system < <(tail -n 1 "$times")
  printf '%-12s %-6s %7d %7d %7d\n' "$name" $result "$start" "$wall" $((user + system)) |
    tee -a "$phase_logs/summary" >&3
  [ $result = ok ]
}

# side_by_side FUNCTION FUNCTION
# Waits for both, and fails if either does. It is a pipeline, since background jobs ignore Ctrl-C.
# `set -e` does not hold in the functions, so they join their phases with &&.
side_by_side() {
  "$1" >&3 | "$2" >&3
}

# Prints the end of each failed phase's output, and then every phase's times.
report_phases() {
  local name result _
  while read -r name result _; do
    if [ "$result" != ok ]; then
      printf '\n%s failed. %s ends:\n' "$name" "$phase_logs/$name.log"
      tail -n 60 "$phase_logs/$name.log"
    fi
  done <"$phase_logs/summary"
  printf '\n%-12s %-6s %7s %7s %7s\n' phase result 'start s' 'wall s' 'CPU s'
  sort -n -k 3 "$phase_logs/summary"
  echo "$SECONDS s in all"
}
