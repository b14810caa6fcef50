use super::*;

const TREES: &str = "( (S (NP-SBJ-1 (NP (DT The) (NN 1\\/2-LRB-))
       (SBAR (WHNP-2 (WDT that)) (S (NP-SBJ (-NONE- *T*-2)) (VP (VBD fell)))))
     (VP (VBD was) (VP (VBN picked) (NP (-NONE- *-1)) (PRT (RP up))))))

(TOP (S (NP=3 (PRP Hi)))) (TOP (INTJ (UH Oh)))
(())";

fn resolve(pointers: &str) -> Result<Vec<String>, String> {
    let records = read_files(&[("a.mrg", TREES), ("a.prop", pointers)], 1, "en", |_, _| {});
    let records: Vec<_> = records.into_iter().collect::<Result<_, _>>()?;
    Ok(frames(&records[0].pair.source))
}

#[test]
fn traces_and_function_tags_are_dropped() {
    let trees = convert("a.mrg", TREES, OutputFormat::Brackets);
    let first = "(TOP (S (NP (NP (DT The) (NN 1/2-LRB-)) (SBAR (WHNP (WDT that)) (S (VP (VBD fell))))) \
        (VP (VBD was) (VP (VBN picked) (PRT (RP up))))))";
    assert_eq!(
        trees.lines().collect::<Vec<_>>(),
        [first, "(TOP (S (NP (PRP Hi))))", "(TOP (INTJ (UH Oh)))", "(TOP)"]
    );
}

#[test]
fn pointers_resolve_in_every_layout() {
    let fall = "fall.01: A1[The 1/2(] R-A1[that]";
    let pick = "pick_up.04: A1[The 1/2( that fell] C-V[up]";
    let first = "wsj/a.mrg 0 6 gold pick_up.04 pp--p 6:0,8:1-rel 0:2*7:1-ARG1\n\
        wsj/a.mrg 0 4 gold fall.01 vp--a 0:1*2:1*3:1-ARG1 4:0-rel\nwsj/b.mrg 0 99 gold x.01 ----- 99:0-rel";
    assert_eq!(resolve(first).unwrap(), [fall, pick]);
    let ontonotes =
        "nw/a@0000@a@nw@en@on 0 4 gold fall-v fall.01 ----- 2:1*3:1-ARG1 4:0-rel 0:1*2:1-LINK-SLC";
    assert_eq!(resolve(ontonotes).unwrap(), [fall]);
    assert_eq!(
        resolve("a.mrg 0 4 gold fall.01 ----- 0:0;6:1-ARG1 4:0-rel").unwrap(),
        ["fall.01: A1[The] C-A1[picked up]"]
    );
}

#[test]
fn chinese_trees_stand_among_tags() {
    let trees = "<DOC>\n<S ID=1>\n( (IP (NP-SBJ (PN 他))\n  (VP (VV 买) (NP-OBJ (NN 米)))) )\n</S>\n</DOC>\n";
    let files =
        [("c.fid", trees), ("c.prop", "c.fid 0 1 gold 买.01 ----- 0:1-ARG0 1:0-rel 2:1-ARG1")];
    let records = read_files(&files, 1, "zh", |_, _| {});
    assert_eq!(frames(&records[0].as_ref().unwrap().pair.source), ["买.01: A0[他] A1[米]"]);
}

#[test]
fn bad_pointers_name_their_line() {
    for (line, cause) in [
        ("a.mrg 0 4 gold fall.01 ----- 0:9-ARG1", "\"0:9\" is no node"),
        ("a.mrg 0 3 gold fall.01 ----- 0:1-ARG1", "the predicate is a trace"),
        ("a.mrg 4 0 gold fall.01 ----- 0:0-rel", "there is no tree 4"),
        ("a.mrg 0 4 gold", "expected a file"),
    ] {
        assert!(
            resolve(line).unwrap_err().starts_with(&format!("a.prop, line 1: {cause}")),
            "{line}"
        );
    }
}

#[test]
fn an_unclosed_tree_spoils_itself_alone() {
    let records = read("a.mrg", "en", "( (S (NP (NN a))\n( (S (NN b c)))\n( (S (NN d)))");
    assert_eq!(records[0].as_ref().unwrap_err(), "a.mrg, line 1: the tree's brackets do not close");
    assert_eq!(
        records[1].as_ref().unwrap_err(),
        "a.mrg, line 2: \"c\" is out of place in the tree"
    );
    assert_eq!(records[2].as_ref().unwrap().pair.source.text, "d");
}

#[test]
fn a_parallel_map_may_be_many_to_many() {
    let text = "translated document\noriginal ch nw/00/a\nmap 0 0\nmap 1 1\nmap 1 2\nmap 2 3\n";
    let map = input("a.parallel", text).parallel_map().unwrap();
    assert_eq!(map.one_to_one(), [(0, 0), (2, 3)]);
    assert_eq!(map.original, Some(("ch".into(), "nw/00/a".into())));
    assert_eq!(input("a.parallel", "map 0 x").parallel_map().unwrap_err().line, Some(1));
}
