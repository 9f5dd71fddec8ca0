# Bash completion for jinhua and jinhuad. An empty COMPREPLY leaves bash to complete file names.
# _jinhua_words 'PROGRAM COMMAND' lists what may follow, with each option that takes a value as --option=VALUE.

_jinhua() {
    local program=${1##*/} current=$2 previous=$3 command='' words word choices=''
    ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != -* ]] && command=${COMP_WORDS[1]}
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $current == = ]] && current=
    read -ra words <<<"$(_jinhua_words "$program $command")"
    COMPREPLY=()

    for word in "${words[@]}"; do
        case $word in
        "$previous"=FILE* | "$previous"=DIR) return ;;
        "$previous"=LANG) choices='en zh-Hans zh-Hant' && break ;;
        "$previous"=STATUS) choices='verified vouched flagged' && break ;;
        "$previous"=*) compopt +o default 2>/dev/null; return ;;
        --*) [[ $current == -* ]] && choices+=" ${word%%=*}" ;;
        [a-z]*) ((COMP_CWORD == 1)) && choices+=" $word" ;;
        esac
    done
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -o default -F _jinhua jinhua jinhuad
