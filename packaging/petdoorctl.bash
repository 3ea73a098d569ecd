# shellcheck shell=bash
# Bash completion for petdoorctl. Settings, pets and phones are asked of the running daemon.

_petdoorctl() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local ask=(petdoorctl) words=("${COMP_WORDS[@]:1:COMP_CWORD-1}") choices=() choice
  if [[ ${words[0]-} == --socket ]]; then
    ask+=("${words[@]:0:2}")
    words=("${words[@]:2}")
  fi

  if [[ $previous == --socket || $previous == --config || ${words[*]} == replay ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$current")
    return
  fi

  case ${words[*]} in
  '')
    choices=(status lock unlock auto get set reset pets pet history watch replay sim pair phones forget
      doctor calibrate help --socket)
    ;;
  status | watch | pets) choices=(--json) ;;
  lock | unlock | history*--since) choices=(10m 1h 12h) ;;
  history*) choices=(--since --json --trace) ;;
  replay* | calibrate) choices=(--config) ;;
  doctor*) choices=(--fix --report --config) ;;
  get | set | reset) mapfile -t choices < <("${ask[@]}" get 2>/dev/null | grep -oE '^[a-z]+\.[a-z_]+') ;;
  pet)
    # A name is text, so it is quoted and never handed to compgen, which would expand it.
    while IFS= read -r choice; do
      choices+=("$(printf %q "$choice")")
    done < <("${ask[@]}" status --json 2>/dev/null | grep -oP '"name": ?"\K[^"\\]*(?=")')
    ;;
  pet\ *) [[ ${#words[@]} != 2 ]] || choices=(home out) ;;
  forget) mapfile -t choices < <(echo all && "${ask[@]}" phones 2>/dev/null | grep -oE '([0-9A-F]{2}:){5}[0-9A-F]{2}') ;;
  sim) choices=(light temperature jam unjam out in nudge flap tag outside reader release button) ;;
  'sim light' | 'sim temperature') choices=(fail) ;;
  'sim flap') choices=(open shut) ;;
  'sim reader') choices=(fail ok) ;;
  'sim release' | 'sim outside') choices=(on off) ;;
  esac

  COMPREPLY=()
  for choice in "${choices[@]}"; do
    if [[ $choice == "$current"* ]]; then COMPREPLY+=("$choice"); fi
  done
}

complete -F _petdoorctl petdoorctl
