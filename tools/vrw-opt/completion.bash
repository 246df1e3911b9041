# Bash completion for vrw-opt. The flags come from its help and the values from its errors, so neither goes stale.
_vrw_opt() {
    local program=${1/#\~/$HOME} word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} choices=
    # Bash makes `=` a word of its own.
    [[ $word == = ]] && word='' flag=$flag=
    [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD - 2]}=

    local listed=''
    if [[ $flag =~ ^--?dispatch=?$ && $word == *,* ]]; then
        listed=${word%,*}, word=${word##*,}
    fi

    if [[ ${2-} == @* ]]; then # a file of options, or an array
        mapfile -t COMPREPLY < <(compgen -P @ -f -- "${2#@}")
        return
    elif [[ $word == -* && $flag != *= ]]; then
        choices=$("$program" --help | grep -oE '^  --?[a-z0-9-]+')
    elif [[ $flag =~ ^--?(emit=?|mcpu=?|dispatch=?|mlir-print-ir-(before|after)=?|lower-vector-transpose=)$ ]]; then
        # A value that is far from every choice gets the list of them.
        choices=$("$program" "${flag%=}=$word????????" 2>&1 </dev/null | sed -n 's/.*the choices are //p' | tr -d ,)
        [[ $flag == *mcpu* ]] && choices+=' native'
    fi
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$choices" -- "$word")
}
complete -o default -F _vrw_opt vrw-opt
