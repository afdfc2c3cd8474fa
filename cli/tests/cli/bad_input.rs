//! Bad input exits 2, with a message that names the file and the place.

use crate::support::*;

#[test]
fn each_message_names_the_file_and_the_place() {
    let folder = Folder::new();
    folder.write("notes.java", "Dear team,\nthe cart is broken again. Who's looking at it?\n");
    folder.write("javac.txt", "Cart.java:4: error: ';' expected\n1 error\n");
    folder.write("cut.json", "{\"format\": \"fixpick-history\",\n\"version\": 1,\n\"attempts\": [{\"bug\"");
    folder.write("outcomes.csv", "bug,tool,outcome\nShop_1,TBar,failed\nShop_1,ARJA,maybe\n");
    folder.write("columns.csv", "bug,tool\nShop_1,TBar\n");
    folder.write("bugs.csv", "bug,file,lines\nShop_1,Gone.java,4\n");
    folder.write("tools.toml", "test = [\"false\"]\n[tools.TBar]\ncomand = [\"true\"]\n");
    folder.write("sfl/spectra.csv", "name\nshop$Cart#total():4\nshop$Cart#total():5\n");
    folder.write("sfl/matrix.txt", "1 0 -\n1 0 1 +\n");

    for (command, message) in [
        ("rank Gone.java:4", r"Gone\.java: there is no such file"),
        ("rank Cart.java", r"Cart\.java: no faulty line"),
        ("rank Cart.java:0", r"Cart\.java: .*\b0\b.*8 lines"),
        ("rank Cart.java --lines 7-3", r"Cart\.java: .*7-3.*8 lines"),
        ("plan Cart.java:99", r"Cart\.java: .*99.*8 lines"),
        ("rank notes.java:2", r"notes\.java: .*not .*Java"),
        ("rank Cart.java:4 --failure javac.txt", r"javac\.txt: .*compile"),
        ("rank Cart.java:4 --history cut.json", r"cut\.json: .*line 3"),
        ("rank Cart.java:4 --history pepper", "pepper"),
        ("history import outcomes.csv -o mine.json", r"outcomes\.csv.*(line|row) 3.*maybe"),
        ("history import columns.csv -o mine.json", r"columns\.csv.*outcome"),
        ("history record Cart.java:4 --tool TBar --outcome failed --history pepr", "pepr: a built-in history cannot"),
        ("batch bugs.csv", r"bugs\.csv, Shop_1: .*Gone\.java"),
        ("run Cart.java:4 --tools tools.toml --history mine.json", r"(?s)tools\.toml: .*line 3.*comand"),
        ("locate --source . --coverage sfl", r"matrix\.txt.*(line|row) 2"),
    ] {
        assert_matches(&folder.refusal(command), message);
        assert!(!folder.exists("mine.json"), "{command}");
    }
}

#[test]
fn a_source_of_5_mb_is_read_and_one_byte_more_is_refused() {
    let folder = Folder::new();
    let padded = |length: usize| CART.to_string() + &" ".repeat(length - CART.len());
    folder.write("Full.java", padded(5_000_000));
    folder.write("Over.java", padded(5_000_001));
    assert_eq!(folder.json("rank Full.java:4")["lines"][0]["kind"], "Invocation");
    assert_matches(&folder.refusal("rank Over.java:4"), r"Over\.java: .*5 MB");
}

#[test]
fn an_overlong_name_is_refused() {
    let command =
        format!("history record Cart.java:4 --name {} --history mine.json --tool A --outcome failed", "a".repeat(301));
    assert_contains(&Folder::new().refusal(&command), "over 300 bytes");
}

#[test]
fn a_manifest_row_without_a_name_is_refused() {
    let folder = Folder::new();
    folder.write("bugs.csv", "bug,file,lines\nA_1,Cart.java,4\n,Cart.java,6\n");
    assert_contains(&folder.refusal("batch bugs.csv"), "line 3: the bug cell is empty");
}
