# The command itself says what may come next.

function __linseed_offers
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l word (commandline --current-token --cut-at-cursor | string unescape)
    $words[1] --complete $words[2..] "$word" 2>/dev/null
end

complete --command linseed --no-files --arguments '(__linseed_offers | string match --invert :files)'
complete --command linseed --force-files --condition 'contains :files (__linseed_offers)'
