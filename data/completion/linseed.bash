# shellcheck shell=bash
# The command itself says what may come next.

_linseed() {
  local words=() before=${COMP_LINE:0:COMP_POINT} word cut offer

  # COMP_WORDS is also split at = and :, so the line is split again. read undoes backslashes.
  # shellcheck disable=SC2162
  read -a words <<<"${before}."
  word=${words[-1]%.}
  words[-1]=$word
  # Bash replaces only what follows the last = or :.
  cut=${word%"${word##*[=:]}"}

  COMPREPLY=()
  while IFS=$'\t' read -r offer _; do
    if [[ $offer == :files ]]; then
      compopt -o filenames
      mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$2")
    else
      COMPREPLY+=("${offer#"$cut"}")
    fi
  done < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
}

complete -F _linseed linseed
