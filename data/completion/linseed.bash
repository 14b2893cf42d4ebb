# shellcheck shell=bash
# The command itself says what may come next.

_linseed() {
  local words=() word cut offer index

  # Bash also splits words at = and :, so those that no space parts are joined again.
  local rest=${COMP_LINE:0:COMP_POINT}
  for ((index = 0; index <= COMP_CWORD; index++)); do
    word=${COMP_WORDS[index]}
    if [[ $index == 0 || $rest == [[:space:]]* ]]; then words+=(""); fi
    rest=${rest#"${rest%%[![:space:]]*}"}
    ((index < COMP_CWORD)) || word=$rest
    rest=${rest#"$word"}
    word=${word#[\'\"]}
    word=${word%[\'\"]}
    words[-1]+=${word//\\/}
  done
  # And it replaces only what follows the last of them.
  cut=${words[-1]%"${words[-1]##*[=:]}"}

  COMPREPLY=()
  while IFS=$'\t' read -r offer _; do
    if [[ $offer == :files ]]; then
      compopt -o filenames
      mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$2")
    else
      # This makes Bash quote a preset's name.
      if [[ $offer == *[![:alnum:]=:_-]* ]]; then compopt -o filenames; fi
      COMPREPLY+=("${offer#"$cut"}")
    fi
  done < <("${1/#\~/$HOME}" --complete "${words[@]:1}" 2>/dev/null)
}

complete -F _linseed linseed
