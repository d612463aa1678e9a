#!/bin/bash
# Installs the tracked sources in three ways, deletes them, and uses each copy as a user would.
# All happens in a temporary folder, except that root installs the package with dpkg and purges it.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/install/expect.sh
. "$here/expect.sh"

for tool in git dpkg-shlibdeps c++ man groff zsh fish python3; do
    command -v $tool >/dev/null || expect "a tool (see INSTALL_TEST_PACKAGES)" $tool nothing
done

work=$(mktemp -d)
package_installed=false
clean_up() {
    if $package_installed; then dpkg --purge sprague >/dev/null; fi
    rm -rf "$work"
}
trap clean_up EXIT

# No setting of the caller's may send files elsewhere.
build() {
    env -i PATH="$PATH" TMPDIR="$work" make -j"$(nproc)" --no-print-directory LDCONFIG=true "$@" \
        >"$work/log" 2>&1 || { cat "$work/log" >&2 && exit 1; }
}

unpack() {
    mkdir "$2"
    tar -xf "$1"/sprague-*.tar.gz --strip-components=1 -C "$2"
}

exports() {
    nm --defined-only --format=just-symbols "$@" | sort -u | xargs
}

list_documents() {
    (cd "$1" && find README.md CHANGELOG.md docs -type f | sort | xargs)
}

# use PREFIX LIBDIR; pkg-config and the loader must already find that copy.
use() (
    local sprague=$1/bin/sprague examples=$1/share/doc/sprague/docs/examples
    cd "$(mktemp -d -p "$work")"
    printf '2\n3\n1 2\n2 3\n2\n1 2\n' >parity.in
    printf '2\n3 1\n2 1\n3 1\n3 2\n1 2\n1 3\n' >leaves.in
    expect "solve" "Hifuu Luna" "$("$sprague" solve parity parity.in | xargs)"

    local -a compile link link_static
    eval "compile=($(pkg-config --cflags sprague)) link=($(pkg-config --libs sprague))"
    eval "link_static=($(pkg-config --static --libs sprague))"
    compile+=(-Wall -Wextra -Werror)
    cc "${compile[@]}" -shared -fPIC "$examples/leaves.c" -o leaves.so
    expect "leaves.c" "Ashish Ayush" "$("$sprague" solve ./leaves.so leaves.in | xargs)"

    # The command builds these. They call its own functions, such as spg_field and spg_move_to.
    export XDG_CACHE_HOME=$work/cache
    cp "$examples"/{christmas,divisors}.{c,spg} .
    expect "christmas.c" "1 0 0 1 1" \
        "$(echo 5 1 1 2 1 3 5 2 4 3 0 3 2 4 4 | "$sprague" solve christmas.spg)"
    expect "divisors.c" Anna "$(echo 3 2 3 4 | "$sprague" solve divisors.spg)"
    expect "a built-in problem" first "$(echo 1 2 1 2 | "$sprague" solve cses-1730)"
    expect "the documents" "$documents" "$(list_documents "$1/share/doc/sprague")"

    cc "${compile[@]}" "$examples/embed.c" -o shared "${link[@]}"
    cc "${compile[@]}" "$examples/embed.c" -o static -static "${link_static[@]}"
    for program in shared static; do
        expect "embed.c, $program" "Hifuu Luna the first player wins 1 of 2" \
            "$(./$program parity parity.in | xargs)"
    done
    expect "the library that is loaded" 1 "$(ldd shared | grep -c "libsprague.so.[0-9]* => .*${2#/usr}/")"

    printf '#include <sprague.h>\n#include <cstdio>\nint main() { std::puts(spg_version()); }\n' |
        c++ -std=c++11 -pedantic "${compile[@]}" -x c++ - -o cpp "${link[@]}"
    expect "the version, from C++" "$(pkg-config --modversion sprague)" "$(./cpp)"

    local declared
    declared=$(sed -n 's/^SPG_API .*\(spg_[a-z_]*\)(.*/\1/p' "$1/include/sprague.h" | sort | xargs)
    expect "the shared library's names" "$declared" "$(exports -D "$2/libsprague.so")"
    expect "the static library's names" "$declared" "$(exports -g "$2/libsprague.a")"
)

use_prefix() {
    PKG_CONFIG_LIBDIR=$2/pkgconfig LD_LIBRARY_PATH=$2 use "$1" "$2"
}

# Going by the tarball, the repository holds the working tree, and needs no checkout around it.
build -C "$here/../.." dist BUILD="$work/dist"
cd "$work"
unpack dist origin
documents=$(list_documents origin)
git -C origin init --quiet
git -C origin add --all
git -C origin -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false \
    commit --quiet --message "All of it"

echo "From a git URL"
git clone --quiet "file://$work/origin" clone
build -C clone install prefix="$work/from git" CFLAGS="-O0 -g" # to build sooner
build -C clone deb MAINTAINER="test <test@localhost>"
mv clone/build/sprague_*.deb sprague.deb
rm -rf origin clone
use_prefix "$work/from git" "$work/from git/lib"
share="$work/from git/share"
"$here/documents.sh" "$share/man/man1/sprague.1" "$share/bash-completion/completions/sprague" \
    "$share/zsh/site-functions/_sprague" "$share/fish/vendor_completions.d/sprague.fish"

echo "From the tarball, with a packager's settings"
unpack dist source
build -C source dist
cmp dist/sprague-*.tar.gz source/build/sprague-*.tar.gz
(umask 077 && build -C source install V=1 DESTDIR="$work/stage" PREFIX="$work/from-tarball" \
    CC="cc -DOWN_CC" CFLAGS="-O0 -flto" LDFLAGS=-Wl,-z,now)
expect "commands without CC and CFLAGS" "" "$(grep -e '^ *cc ' log | grep -v 'OWN_CC.*-O0 -flto')"
expect "files outside DESTDIR" "" "$(compgen -G from-tarball)"
mv "stage$work/from-tarball" .
expect "files that others cannot read" "" "$(find from-tarball ! -perm -o=r)"
expect "files linked with LDFLAGS" 2 \
    "$(readelf -d from-tarball/{bin/sprague,lib/libsprague.so} | grep -c BIND_NOW)"
rm -rf source
use_prefix "$work/from-tarball" "$work/from-tarball/lib"

echo "Uninstalling"
unpack dist source
touch from-tarball/bin/other
build -C source uninstall PREFIX="$work/from-tarball"
build -C source uninstall DESTDIR="$work" PREFIX="/from git"
expect "what is left" from-tarball/bin/other "$(find from-tarball "from git" ! -type d)"
rm -rf source

for package in libc6 libzstd1 zlib1g liblzma5 libisal2 libarchive13 libjansson4 libyaml-0-2; do
    expect "a dependency" $package "$(dpkg-deb --field sprague.deb Depends | grep -o $package)"
done
libdir=/usr/lib/$(dpkg-architecture --query DEB_HOST_MULTIARCH)
if ((EUID != 0)) || dpkg --status sprague &>/dev/null || command -v sprague >/dev/null; then
    echo "From the package, unpacked only: dpkg needs root, and no sprague already installed"
    dpkg-deb --extract sprague.deb root
    PKG_CONFIG_SYSROOT_DIR=$work/root use_prefix "$work/root/usr" "$work/root$libdir"
else
    echo "From the package"
    package_installed=true
    # Container images often tell dpkg to leave out documents.
    dpkg --path-include='/usr/share/*' --install sprague.deb >/dev/null
    use /usr "$libdir"
fi
echo "All three installations work"
