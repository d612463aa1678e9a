# shellcheck shell=sh
# Kattis calls this as `run INPUT ANSWER FEEDBACK [points N]`, with the solution's output on standard
# input, and wants 42 or 43. The programs above are called as testlib's are.
input=$1 answer=$2 output=$3/output message=$3/judgemessage.txt score=$3/score.txt points=${5-}

# Ends the script, unless the status and the message give all the points. A partial score in a
# later line may be a quotation of the output, which must not turn a refusal into points.
judge() {
    share=$(awk -v status="$1" '
        !seen && sub(/^partially correct \(/, "") {
            seen = 1
            if (NR == 1 || status == 0 || $0 + 0 == status) { partial = 1; share = $0 / 100 }
        }
        !partial && status == 7 && !share && $1 == "points" { share = $2 > 1 ? $2 / 100 : $2 + 0 }
        END {
            if (!partial && status != 7)
                share = status == 0 ? 1 : status ~ /^[1248]$/ ? 0 : -1
            print (share < 0 || share > 1 ? "failed" : share + 0)
        }' "$message")
    [ "$share" = 1 ] || finish
}

finish() {
    rm -f "$output"
    [ "$share" != failed ] || exit 1
    [ "$share" != 0 ] || exit 43
    [ -n "$points" ] || [ "$share" = 1 ] || exit 43
    [ -z "$points" ] || awk "BEGIN { print $points * $share }" >"$score"
    exit 42
}

if [ -n "${has_interactor-}" ]; then
    trap '' PIPE
    : >"$output"
    interactor "$input" "$output" "$answer" 2>"$message"
    status=$?
    [ "$status" != 120 ] || status=1 # Python could not write, since the solution had ended
    judge "$status"
else
    cat >"$output"
fi
if [ -n "${has_checker-}" ]; then
    checker "$input" "$output" "$answer" </dev/null >"$message" 2>&1
    judge $?
fi
finish
