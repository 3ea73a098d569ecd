# shellcheck shell=bash
# Bash completion for petdoorctl. Settings, pets and phones are asked of the running daemon.

# From here, Scripts/generate writes this file.
declare -gA _petdoorctl_arguments=(
  [status]='[--json]'
  [keep-in]='[off|DURATION|until TIME]'
  [lock]='[off|DURATION|until TIME]'
  [unlock]='[off|DURATION|until TIME]'
  [auto]=''
  [away]='[off|DURATION|until TIME]'
  [get]='[SECTION.KEY]'
  [set]='SECTION.KEY VALUE'
  [reset]='SECTION.KEY'
  [pets]='[add|rename|remove NAME] [TAG|NEW] [--json]'
  [pet]='NAME home|out|indoor|outdoor|reset|curfew WINDOW [DURATION|until TIME]'
  [history]='[--since WHEN] [--pet NAME] [--json|--trace|--chart]'
  [stats]='[--since WHEN] [--json [--no-outings]]'
  [watch]='[--json]'
  [replay]='TRACE [--config FILE] [--compare FILE|--alerts]'
  [sim]='EVENT'
  [pair]='[NAME] [--guest] [DURATION|until TIME]'
  [invite]='NAME [--guest] [DURATION|until TIME]'
  [phones]='[--json]'
  [forget]='NAME|ADDRESS|all'
  [alerts]='test|subscribe'
  [setup]='[--config FILE]'
  [backup]='FILE'
  [restore]='FILE'
  [doctor]='[--fix|--report] [--config FILE]'
  [calibrate]='[--config FILE]'
  [help]='[COMMAND]'
)
declare -gA _petdoorctl_events=(
  [light]='N|fail'
  [temperature]='C|fail'
  [jam]='[entry]'
  [unjam]='[entry]'
  [out]=''
  [in]=''
  [tag]='ID [inside]'
  [outside]='on|off'
  [release]='on|off'
  [reader]='fail|ok'
  [button]=''
  [nudge]=''
  [knock]=''
  [flap]='open|shut'
  [power]='low|ok'
)
# Up to here, Scripts/generate writes this file.

# The names that the command being typed can take, one a line.
_petdoorctl_names() {
  case ${words[0]} in
  pet) "${ask[@]}" status --json | grep -oP '"name": ?"\K[^"\\]*(?=")' ;;
  forget) "${ask[@]}" phones | awk -F '  ' 'NF > 2 && $3 !~ /^guest (until|for) / { print $3 }' ;;
  esac 2>/dev/null
}

# Adds to `choices` what may stand for one word of a synopsis, such as DURATION or on|off.
_petdoorctl_expand() {
  local word name
  for word in ${1//[][|]/ }; do
    case $word in
    DURATION) choices+=(10m 1h 12h) ;;
    TIME) if [[ $previous == until ]]; then choices+=(07:00 sunrise sunset); fi ;;
    WHEN) choices+=(1h 12h 7d today yesterday) ;;
    COMMAND) choices+=("${!_petdoorctl_arguments[@]}") ;;
    EVENT) choices+=("${!_petdoorctl_events[@]}") ;;
    SECTION.KEY) mapfile -t choices < <("${ask[@]}" get 2>/dev/null | grep -oE '^[a-z]+\.[a-z_]+') ;;
    ADDRESS) mapfile -t -O "${#choices[@]}" choices < <("${ask[@]}" phones 2>/dev/null | grep -oE '([0-9A-F]{2}:){5}[0-9A-F]{2}') ;;
    NAME)
      # A name is text, so it is quoted and never handed to compgen, which would expand it.
      while IFS= read -r name; do
        choices+=("$(printf %q "$name")")
      done < <(_petdoorctl_names)
      ;;
    FILE | TRACE | PATH)
      compopt -o filenames 2>/dev/null
      mapfile -t choices < <(compgen -f -- "$current")
      ;;
    [[:lower:]]*) choices+=("$word") ;;
    esac
  done
}

_petdoorctl() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local ask=(petdoorctl) words=("${COMP_WORDS[@]:1:COMP_CWORD-1}") choices=() choice synopsis parts
  if [[ ${words[0]-} == --socket ]]; then
    ask+=("${words[@]:0:2}")
    words=("${words[@]:2}")
  fi

  if [[ $previous == --socket ]]; then
    _petdoorctl_expand PATH
  elif [[ ${#words[@]} == 0 ]]; then
    choices=("${!_petdoorctl_arguments[@]}" --socket)
  else
    synopsis=${_petdoorctl_arguments[${words[0]}]-}
    if [[ $synopsis == EVENT && ${#words[@]} == 2 ]]; then synopsis+=" ${_petdoorctl_events[${words[1]}]-}"; fi
    read -ra parts <<<"${synopsis%%\[--*}"
    if [[ $previous == --* && $synopsis =~ "$previous "([A-Z]+) ]]; then
      _petdoorctl_expand "${BASH_REMATCH[1]}"
    elif [[ ${#words[@]} -le ${#parts[@]} ]]; then
      _petdoorctl_expand "${parts[${#words[@]} - 1]}"
    else
      mapfile -t choices < <(grep -oE -- '--[a-z]+' <<<"$synopsis")
    fi
  fi

  COMPREPLY=()
  for choice in "${choices[@]}"; do
    if [[ $choice == "$current"* ]]; then COMPREPLY+=("$choice"); fi
  done
}

complete -F _petdoorctl petdoorctl
