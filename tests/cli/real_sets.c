/* Sets as judges and archivers really make them. */
#include <criterion/criterion.h>

#include "support/sets.h"

Test(sets_real, the_judges_names_pair_up) {
    expect_output(SETS "won t/{in/x_01.txt,t.in.1a,input.1,1.in,a.in3,I.2}\n"
                       "put Hifuu t/{out/x_01.txt,t.out.1a,output.1,1.sol,a.out3,O.2}\n"
                       "sprague answer parity t --check 2>&1",
                  "6 tests, 6 cases: 6 right\n");
}

Test(sets_real, an_ambiguous_name_is_no_answer_beside_a_usual_one) {
    expect_output(SETS "won t/1.in; put Hifuu t/1.ans; put Mine t/{1,main}.sol\n"
                       "sprague answer parity t --force 2>&1; cat t/*.sol",
                  "1 test, 1 case: 1 right, 2 other files (see -v)\nMineMine");
}

Test(sets_real, any_other_names_can_be_given) {
    expect_output(SETS
                  "won t/q7.dat t/1.in u/a/q.txt; lost u/b/q.txt\n"
                  "sprague answer parity t -q --inputs 'q{}.dat' --answers 'r{}.dat'\n"
                  "sprague answer parity t -q --inputs 'q{}.dat'\n"
                  "sprague answer parity u -q --inputs '{}/q.txt' --answers '{}/r.txt'; show .",
                  "t/q7.ans:Hifuu\nt/r7.dat:Hifuu\nu/a/r.txt:Hifuu\nu/b/r.txt:Luna\n");
    expect_failure("sprague validate parity t --inputs '*.dat'", 2, "with one {}");
    expect_failure("sprague answer parity t --answers '{}.dat'", 2, "needs --inputs");
}

Test(sets_real, other_files_are_counted_listed_and_left_out) {
    expect_output(SETS "won t/1.in t/test2.txt; put x t/{old/1.in,bad1.in}\n"
                       "sprague validate parity t --exclude old/ --exclude 'bad*' 2>&1\n"
                       "sprague answer parity t --exclude t/old --exclude 'bad*' -v \\\n"
                       "  --with-inputs -o a.zip 2>&1; unzip -Z1 a.zip",
                  "3 other files (see -v)\nvalid: 1 test, 1 case\n"
                  "sprague: t/bad1.in: --exclude leaves it out\n"
                  "sprague: t/old/1.in: --exclude leaves it out\n"
                  "sprague: t/test2.txt: not named like a test\n"
                  "1 test, 1 case: 1 written, 3 other files\n1.ans\n1.in\ntest2.txt\n");
}

Test(sets_real, the_bad_files_of_a_package_are_left_alone) {
    expect_output(
        SETS "won p/k/data/secret/1.in p/p/tests/01 p/l/in/a.in p/h/testdata/1.in\n"
             "put x p/k/{data/invalid_output/w.{in,out},attachments/1.in}; : >p/k/problem.yaml\n"
             "put x p/p/{problem.xml,files/tests/validator-tests/01} p/h/problem.yaml\n"
             "put x p/l/{info.toml,gen/a.in}; tar czf p.tgz p\n"
             "sprague answer parity p --force 2>&1; sprague validate parity p.tgz -q\n"
             "sprague answer parity p/k/data -q --force; cat p/k/data/invalid_output/w.out",
        "4 tests, 4 cases: 4 written, 9 other files (see -v)\nvalid: 4 tests, 4 cases\nx");
}

Test(sets_real, links_that_stay_inside_an_archive_are_followed) {
    expect_output(SETS "won p/m/1.in; put Hifuu p/m/1.ans; mkdir p/{a,z}; ln p/m/1.* p/z\n"
                       "ln -s ../m/1.{in,ans} p/a; ln -s a p/folder; ln -s . p/loop\n"
                       "tar cf a p; tar czf b p; zip -qry c.zip p; for set in a b c.zip; do\n"
                       "  sprague answer parity $set --check 2>&1\n"
                       "  sprague answer parity $set -q --with-inputs -o $set.zip\n"
                       "  unzip -p $set.zip p/folder/1.in | cmp - p/m/1.in; done | uniq -c | xargs",
                  "3 4 tests, 4 cases: 4 right\n");
}

Test(sets_real, a_linked_answer_is_mended_if_its_test_is_linked_alike) {
    expect_output(SETS "won p/b/{1,2}.in; put Luna p/b/1.ans; mkdir p/a\n"
                       "ln -s ../b/{1,2}.{in,ans} p/a; sprague answer parity p --force -qj 1\n"
                       "sprague answer parity p --check 2>&1; readlink p/a/1.ans",
                  "4 tests, 4 cases: 4 right\n../b/1.ans\n");
    expect_failure(SETS "lost p/3.in; ln -s b/1.ans p/3.ans; sprague answer parity p --force", 1,
                   "p/3.ans: refused: it is a link");
}

Test(sets_real, padding_comments_and_backslashes_are_no_damage) {
    expect_output(SETS "won 1.in; head -c 4000 /dev/zero >zeros; tar cz 1.in | cat - zeros >a\n"
                       "zip -q - 1.in | cat - zeros >b; python3 -c 'import zipfile as z\n"
                       "with z.ZipFile(\"c\", \"w\") as c:\n"
                       "    c.comment = b\"PK\\5\\6\" * 16000; i = z.ZipInfo(\"in\\\\x.txt\")\n"
                       "    i.create_system = 0; c.writestr(i, open(\"1.in\").read())'\n"
                       "sprague validate parity a b c",
                  "valid: 3 tests, 3 cases\n");
}

/* Each tree repeats the one 48 KB before it, which only Deflate64 can refer to. */
Test(sets_real, deflate64_is_read_and_never_copied_into_an_upload) {
    expect_output(
        "sprague gen parity -n 5000 --cases 1 --layout bare >tree\n"
        "for i in $(seq 9); do cat tree; done >1.in; 7z a -bso0 -mm=Deflate64 a.zip 1.in\n"
        "test $(wc -c <a.zip) -lt $(wc -c <tree)\n"
        "sprague answer parity a.zip --with-inputs -qo b.zip\n"
        "unzip -p b.zip 1.in | cmp - 1.in\n"
        "for zip in a b; do unzip -v $zip 1.in | awk '/ 1.in/ { print $2 }'; done",
        "Def64N\nDefl:N\n");
}

Test(sets_real, what_is_not_read_is_named_with_a_command_that_reads_it) {
    expect_failure(SETS "star 999 >1.in; cp 1.in 2.in; 7z a -bso0 -mm=Deflate64 a.zip 1.in\n"
                        "7z a -bso0 -mm=BZip2 a.zip 2.in; sprague validate parity a.zip",
                   1, "unpack the zip with '7z x'");
    expect_failure("printf 'Rar!\\32\\7\\0' >a; sprague validate parity a", 1, "'unrar x'");
}

Test(sets_real, a_zip_member_is_copied_without_being_compressed_again) {
    expect_output(SETS
                  "star 5001 >1.in; zip -q9 a.zip 1.in; zip -q0 b.zip 1.in\n"
                  "size() { unzip -v $1 1.in | awk '/ 1.in/ { print $3 }'; }\n"
                  "for z in a b; do sprague answer parity $z.zip -q --with-inputs -o $z$z.zip\n"
                  "  unzip -p $z$z.zip 1.in | cmp - 1.in; done\n"
                  "[ $(size aa.zip) = $(size a.zip) ]; [ $(size bb.zip) -lt $(size b.zip) ]\n"
                  "unzip -p aa.zip 1.ans",
                  "Hifuu\n");
}

Test(sets_real, a_large_file_is_compressed_alike_on_any_number_of_threads) {
    expect_output(
        SETS "mkdir t; star 300001 >t/1.in; : >t/empty; for end in zip tgz tar.zst; do\n"
             "  for j in 1 3; do sprague answer parity t -qj$j --with-inputs -o $j.$end; done\n"
             "  cmp 1.$end 3.$end; done; unzip -p 3.zip 1.in | cmp - t/1.in\n"
             "for a in 3.t*; do tar xOf $a 1.in | cmp - t/1.in; done; unzip -tq 3.zip",
        "No errors detected in compressed data of 3.zip.\n");
}

/* A shell learns how many bytes its children have read. That takes in no mapped file, and of the
 * compressed tars only one in bzip2 is not mapped. */
Test(sets_real, a_compressed_tar_is_read_once) {
    expect_output(SETS "won 2.in; lost 1.in; put Luna 1.ans; head -c 2M /dev/urandom >picture\n"
                       "tar --bzip2 -cf a picture 2.in 1.in 1.ans\n"
                       "(sprague answer parity a -qo out\n"
                       " read -r _ bytes </proc/self/io; echo $((bytes / $(wc -c <a)))); show out",
                  "1\n1.ans:Luna\n2.ans:Hifuu\n");
}

Test(sets_real, a_link_goes_up_from_where_a_linked_folder_really_is) {
    expect_output(SETS
                  "won p/1.in; lost p/x/{1.in,y/notes}; ln -s x/y p/deep\n"
                  "ln -s deep/../1.in p/2.in; ln -s 2.in p/3.in; tar czf a p; zip -qry b.zip p\n"
                  "for set in a b.zip; do\n"
                  "  sprague answer parity $set -q --exclude 2.in --with-inputs -o $set.out/\n"
                  "  cmp $set.out/p/3.in p/x/1.in; ls $set.out/p/deep; done",
                  "notes\nnotes\n");
    expect_failure("ln -s . p/here; ln -s here/../../1.in p/4.in; tar cf a p\n"
                   "sprague validate parity a",
                   1, "the link 'p/4.in' leads outside it");
    expect_failure("ln -sf 4.in p/4.in; tar cf a p; sprague validate parity a", 1,
                   "the link 'p/4.in' leads through too many links");
}

Test(sets_real, a_link_to_nothing_and_a_fifo_are_other_files) {
    expect_output(SETS "won p/1.in; mkdir p/empty; ln -s empty p/to-empty; ln -s gone p/README\n"
                       "tar cf a p; mkfifo p/2.in; for set in a p; do\n"
                       "  sprague answer parity $set -v --with-inputs -o $set.zip 2>&1; done\n"
                       "unzip -Z1 p.zip",
                  "sprague: a/p/README: a link to no file\n"
                  "sprague: a/p/to-empty: a link to no file\n"
                  "1 test, 1 case: 1 written, 2 other files\n"
                  "sprague: p/2.in: not a regular file\n"
                  "sprague: p/README: a link to no file\n"
                  "1 test, 1 case: 1 written, 2 other files\n1.ans\n1.in\n");
    expect_failure("rm p/2.in; ln -s gone p/2.in; tar cf a p; sprague validate parity a", 1,
                   "the link 'p/2.in' leads to no file in it");
}

Test(sets_real, polygon_tests_may_lie_in_a_folder_called_out) {
    expect_output(SETS "won tests/01; sprague answer parity tests -q --with-inputs -o out\n"
                       "sprague answer parity out --check 2>&1",
                  "1 test, 1 case: 1 right\n");
}

Test(sets_real, rarer_names_pair_up) {
    expect_output(SETS "i=0; for pair in 'T1/A.INP T1/A.OUT' 'inputs/1.in outputs/1.out' \\\n"
                       "  'inputs/a.txt outputs/a.txt' 'a.in.1 a.sol.1' '1_in.txt 1_out.txt'; do\n"
                       "  set -- $pair; won $((++i))/$1; put Hifuu $i/$2; done\n"
                       "sprague answer parity . --check 2>&1",
                  "5 tests, 5 cases: 5 right\n");
}

Test(sets_real, a_domjudge_package_keeps_its_bad_files_and_attachments) {
    expect_output(SETS "won p/data/secret/1.in\n"
                       "put x p/{domjudge-problem.ini,data/bad/1.in,data/secret/1.files/a.in}\n"
                       "sprague validate parity p 2>&1; sprague stats parity p --exclude a \\\n"
                       "  --exclude b | grep -c 1.in",
                  "3 other files (see -v)\nvalid: 1 test, 1 case\n1\n");
}

Test(sets_real, a_zip_is_read_by_its_directory_however_it_starts) {
    expect_output(SETS "won 1.in; zip -q a.zip 1.in; cat 1.in /dev/zero | head -c 99 >b.zip || :\n"
                       "cat a.zip >>b.zip; zip -qA b.zip; sprague validate parity b.zip",
                  "valid: 1 test, 1 case\n");
    expect_failure("printf o | dd of=b.zip bs=1 seek=131 conv=notrunc status=none\n"
                   "sprague validate parity b.zip",
                   1, "the two headers of '1.in' disagree");
    expect_failure("cat a.zip a.zip >c.zip; sprague validate parity c.zip", 1,
                   "another zip follows its end");
    expect_failure("head -c 70000 /dev/zero >zeros; zip -q0 -s 64k d.zip 1.in zeros\n"
                   "sprague validate parity d.zip",
                   1, "a split zip is not read; join its parts with 'zip -s 0 --out'");
}

Test(sets_real, an_answer_without_a_test_is_an_other_file_to_every_command) {
    expect_output(
        SETS
        "won t/1.in; put Hifuu t/{1.ans,7.ans,main.sol}\n"
        "for command in validate stats 'bench --runs 1 --solver cat'; do\n"
        "  sprague $command parity t 2>&1 >/dev/null | grep other || :; done | uniq -c | xargs",
        "3 2 other files (see -v)\n");
}
