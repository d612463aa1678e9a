#!/bin/bash
# The command on several threads, for a build under ThreadSanitizer: threads.sh BUILD_FOLDER
set -euo pipefail
build=$(realpath "$1")
examples=$(realpath "$(dirname "$0")/../../docs/examples")
PATH=$build:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

refused() {
    local status=0
    "$@" >/dev/null 2>message || status=$?
    [ "$status" -eq 1 ] || { cat message >&2; return 1; }
}

# agrees ARGUMENT...: sprague prints the same on four threads as on one.
agrees() {
    sprague "$@" -j 1 >expected
    sprague "$@" -j 4 | cmp - expected
}

echo "chunks, from a file and a pipe, plain and compressed"
sprague gen hackenbush -j 4 --size 6M -n 2..30000 -o many.in
sprague solve hackenbush -j 1 --format jsonl many.in >many.ans
sprague solve hackenbush -j 4 --format jsonl many.in -o many.zst
zstd -dc many.zst | cmp - many.ans
gzip -1 <many.in | sprague solve hackenbush -j 4 --format jsonl | cmp - many.ans

echo "frames decoded in parallel"
pzstd -1 -q -p 2 many.in -o frames.zst
sprague solve hackenbush -j 4 --format jsonl frames.zst | cmp - many.ans
head -c -1000 frames.zst >short.zst
refused sprague solve hackenbush -j 4 short.zst

echo "errors"
sed '300000s/.*/1 1/; 400000s/.*/x/' many.in >bad.in
refused sprague solve hackenbush -j 4 bad.in
refused sprague validate hackenbush -j 4 bad.in

echo "answer, on a folder"
mkdir set
for seed in {1..12}; do
    sprague gen parity --seed "$seed" --cases 5 -n "2..$((seed * 3000))" -o "set/$seed.in"
done
cp frames.zst set/frames.in.zst
sprague answer parity -q -j 4 set
sprague answer parity -q -j 4 --check set
sprague solve parity -j 1 set/12.in | cmp - set/12.ans

echo "zips, written and read in parallel"
sprague answer parity -q -j 4 set --with-inputs -o set.zip
unzip -p set.zip 12.in | cmp - set/12.in
sprague answer parity -q -j 4 set.zip --with-inputs -o again.zip
sprague answer parity -q -j 4 --check again.zip
cp bad.in set
refused sprague answer parity -j 4 set

echo "a problem file, with cases that reach across chunks"
cat >queries.spg <<'END'
cases:  T
input:  n m q $name; dag(n, m, w); { 1 s | 2 $note }*q
limits: 1 <= T <= 99; 2 <= n <= 2e4; 1 <= m, q <= 3e4; 1 <= s <= n; -1e12 <= w <= 1e12
        1 <= len(name) <= 9; 1 <= len(note) <= 20; name in "a-z"; note in ".#"; sum(n) <= 1e6
game:   tokens on each s
END
sprague gen queries.spg -j 4 --cases 5 -n 10000..20000 --largest -o queries.in
agrees solve queries.spg queries.in
agrees validate queries.spg queries.in
agrees stats queries.spg queries.in
sed '70000s/.*/1 1 1/' queries.in >bad.in
refused sprague validate queries.spg -j 4 bad.in

# Later chunks hold larger heaps, so the values grow while other threads read them.
echo "a shared table of values, and a shared memory of positions"
awk 'BEGIN { for (i = 0; i < 300000; i++) print 2, 2 + int(i / 60), 2 + i % 97 }' >heaps.in
agrees solve grundy --layout bare heaps.in
agrees solve 'octal(0.16)' --layout bare heaps.in
agrees solve 'subtraction(2, 7, 90..95)' --layout bare heaps.in
cp "$build"/examples/{divisors,coins}.so .
sed 's|coins[.]c|./coins.so|' "$examples"/coins.spg >coins.spg
agrees solve ./divisors.so --layout bare heaps.in
agrees explore coins.spg -n 10

echo "a suite with subtasks"
cat >stones.spg <<'END'
input:    n; parents(n); a[n]
limits:   2 <= n <= 2000; 0 <= a <= 1e9
subtasks: 40 n <= 8
          60
game:     staircase on a
END
sprague gen stones.spg -q -j 4 --suite --for kattis -o upload.zip
sprague answer stones.spg -q -j 4 --check upload.zip
