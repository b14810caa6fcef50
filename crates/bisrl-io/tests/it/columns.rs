use bisrl_core::Span;

use super::*;

const PLUS: &str = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC MY:NOTE UP:PRED UP:ARGHEADS UP:ARGSPANS
    # newdoc
    # sent_id = s1
    # text = Old owls won't  hunt.
    1 Old old ADJ JJ Degree=Pos 2 amod _ _ a _ _ _
    2 owls owl NOUN NNS _ 5 nsubj 5:nsubj _ b _ _ _
    3-4 won't _ _ _ _ _ _ _ _ c _ _ _
    3 wo will AUX MD _ 5 aux _ _ _ _ _ _
    4 n't not PART RB _ 5 advmod _ _ _ _ _ _
    5 hunt hunt VERB VB _ 0 root _ SpaceAfter=No _ hunt.01 A0:2|AM-NEG:4 A0:1-2|AM-NEG:4-4
    5.1 hunt hunt VERB VB _ _ _ 5:conj _ _ _ _ _
    6 . . PUNCT . _ 5 punct _ _ _ _ _ _";
const HUNT: [&str; 1] = ["hunt.01: A0[Old owls] AM-NEG[n't]"];

#[test]
fn conllu_plus_keeps_all_that_it_had() {
    let side = sentence("a.conllu", &tabbed(PLUS));
    assert_eq!((side.len(), side.tokens[4].offset), (6, Span::new(16, 20)));
    assert_eq!(frames(&side), HUNT);
    assert_eq!(convert("a.conllu", &tabbed(PLUS), OutputFormat::Conllu), tabbed(PLUS) + "\n");
}

#[test]
fn both_layouts_of_universal_propbank_are_written_and_recognised() {
    let english = convert("a.conllu", &tabbed(PLUS), OutputFormat::Up1English);
    let chinese = convert("a.conllu", &tabbed(PLUS), OutputFormat::Up1Chinese);
    assert!(english.contains(&tabbed("5 hunt hunt VERB VB _ 0 root _ SpaceAfter=No hunt.01 V")));
    assert!(english.contains("\t_\tARGM-NEG\n"));
    assert!(chinese.contains(&tabbed("5 hunt hunt VERB VB _ 0 root Y hunt.01 _")));
    for text in [english, chinese] {
        assert_eq!(frames(&sentence("a.conllu", &text)), HUNT);
    }
    assert!(sentence("a.conllu", "1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\t_\t\n").frames.is_empty());
}

#[test]
fn roles_join_from_a_file_of_their_own() {
    let [words, standoff, props] = [OutputFormat::Ud, OutputFormat::Up2, OutputFormat::Props]
        .map(|to| convert("a.conllu", &tabbed(PLUS), to));
    assert_eq!(props, "- (A0*\n- *)\n- *\n- (AM-NEG*)\nhunt (V*)\n- *\n\n");
    let join = |roles: &str| {
        let files = [("a.conllu", &*words), ("roles", roles)];
        let record =
            read_files(&files, 1, "en", |o, folder| o.roles = vec![folder.join("roles")]).remove(0);
        record.map(|record| frames(&record.pair.source))
    };
    assert_eq!(join(&standoff).unwrap(), HUNT);
    assert_eq!(join(&props).unwrap(), ["hunt.XX: A0[Old owls] AM-NEG[n't]"]);
    assert_eq!(
        join(&standoff.replace("6\t_\t_\t_\n", "")).unwrap_err(),
        "roles, line 1: 5 rows for 6 words"
    );
}

#[test]
fn a_word_that_does_not_spell_its_token_shares_its_place() {
    let side = sentence(
        "a.conllu",
        &tabbed("1-2 del _ _ _ _ _ _ _ _\n1 de _ _ _ _ _ _ _ _\n2 el _ _ _ _ _ _ _ _"),
    );
    assert_eq!(
        (&*side.text, side.tokens[1].offset, side.dependencies),
        ("del", Span::new(0, 3), None)
    );
}

#[test]
fn conllu_faults_name_their_line() {
    for (good, bad, message) in [
        ("5 nsubj 5", "1 nsubj 5", "line 5: the heads form a cycle: 1 -> 2 -> 1"),
        ("5 aux", "9 aux", "line 8: the head of word 3 is 9, but the sentence has 6 words"),
        ("5 aux", "_ aux", "line 8: the head \"_\" is no number"),
        ("MD _", "MD", "line 8: 13 columns, where 14 are expected"),
        ("4 n't", "5 n't", "line 9: the ID \"5\" stands where word 4 is expected"),
        ("3-4", "3-7", "line 7: the multiword token runs past the sentence's end"),
        ("A0:1-2", "A0:1-7", "line 10: \"7\" is not one of the word IDs 1 to 6"),
        ("A0:1-2", "A0:2-1", "line 10: the span 2-1 runs backwards"),
    ] {
        assert_eq!(
            refusal("a.conllu", "en", tabbed(&PLUS.replace(good, bad))),
            format!("a.conllu, {message}")
        );
    }
}

#[test]
fn comments_that_stand_apart_are_no_sentence() {
    let text = tabbed("# a title\n\n\n# another\n\n1 Hi _ _ _ _ 2 root _ _");
    assert!(
        read("a.conllu", "en", &text).len() == 1
            && refusal("a.conllu", "en", &text).contains("line 6")
    );
}

const CONLL2009: &str = "1 Owls owl owls NNS NNP _ _ 2 2 SBJ OBJ _ _ A0|A1
    2 hunt hunt hunt VBP VB _ _ 0 0 ROOT ROOT Y hunt.01 _";

#[test]
fn conll2009_is_read_from_its_predicted_columns_unless_told() {
    let text = tabbed(CONLL2009);
    let predicted = sentence("a.conll09", &text);
    assert_eq!(
        (&*predicted.tokens[0].xpos, predicted.dependencies.as_ref().unwrap().relation(0)),
        ("NNP", "OBJ")
    );
    assert_eq!(frames(&predicted), ["hunt.01: A0[Owls] A1[Owls]"]);
    let gold =
        read_files(&[("a.conll09", &text)], 1, "en", |options, _| options.gold_syntax = true);
    assert_eq!(gold[0].as_ref().unwrap().pair.source.tokens[0].lemma, "owl");
    assert_eq!(convert("a.conll09", &text, OutputFormat::Conll2009), text + "\n");
}

#[test]
fn a_conll2009_test_file_has_predicates_alone() {
    assert_eq!(frames(&sentence("a.conll09", "1 Go _ go _ VB _ _ _ 0 _ ROOT Y")), ["go.XX:"]);
    assert!(
        refusal("a.conll09", "en", CONLL2009.replace("_ _ A0", "Y x.01 A0"))
            .contains("15 columns, where 16")
    );
}

const CONLL2012: &str = "#begin document (d); part 000
d 0 0 Jo NNP (TOP(S(NP*) - - - Al (PERSON) (ARG0*) (3)
d 0 1 gave VBD (VP* give_up 07 2 Al * (V* -
d 0 2 up RP (PRT*) - - - Al * *) -
d 0 3 -LRB- -LRB- (NP* - - - Al * (ARG1* -
d 0 4 tea NN *)))) tea - 1 Al * *) -

#end document
";

#[test]
fn conll2012_has_a_tree_and_spans() {
    let side = sentence("a.conll", CONLL2012);
    assert_eq!(frames(&side), ["give_up.07: A0[Jo] C-V[up] A1[( tea]"]);
    assert_eq!(side.frames[0].arguments[2].head, 4);
    assert_eq!(convert("a.conll", CONLL2012, OutputFormat::Conll2012), CONLL2012);
    let brackets =
        "(TOP (S (NP (NNP Jo)) (VP (VBD gave) (PRT (RP up)) (NP (-LRB- -LRB-) (NN tea)))))\n";
    assert_eq!(convert("a.conll", CONLL2012, OutputFormat::Brackets), brackets);
    assert!(
        refusal("a.conll", "en", CONLL2012.replace("1 Al * *)", "1 Al * *"))
            .contains("line 5: the bracket \"ARG1\"")
    );
}

#[test]
fn conll2005_and_skeletons_have_other_fixed_columns() {
    let full = sentence("a.conll05", "# # (S1(S(NP*) * - - (A0*)\nfell VBD (VP*))) * 01 fall (V*)");
    assert_eq!(
        (frames(&full), full.constituents.is_some()),
        (vec!["fall.01: A0[#]".to_owned()], true)
    );
    for (name, text) in [
        ("a.props", "- (A0*)\nfall (V*)"),
        (
            "a.gold_skel",
            "d 0 0 [WORD] NN (TOP(S(NP*) - - (ARG0*)\nd 0 1 [WORD] VBD (VP*))) fall fall.XX (V*)",
        ),
    ] {
        let hidden = sentence(name, text);
        assert_eq!(
            (frames(&hidden), hidden.frames[0].predicate),
            (vec!["fall.XX: A0[]".to_owned()], 1)
        );
    }
}

#[test]
fn a_failure_keeps_column_files_in_step() {
    for format in [
        OutputFormat::Conllu,
        OutputFormat::Conll2005,
        OutputFormat::Conll2009,
        OutputFormat::Conll2012,
    ] {
        let mut out = Buffers::default();
        Writer::new(format, 1).failure("9", "too\nlong", &mut out);
        let mut options = options("en");
        options.format = format.read_as();
        let pairs = Reader::new(vec![input("a", &out[0])], &options).unwrap().results().unwrap();
        assert!(pairs.len() == 1 && pairs[0].source.is_empty(), "{format}");
    }
}

#[test]
fn losses_are_named() {
    let record =
        read("a.conllu", "en", tabbed(&PLUS.replace("A0:1-2", "A0:2-2"))).remove(0).unwrap();
    let losses = |format| Writer::new(format, 1).losses(&record);
    assert_eq!(losses(OutputFormat::Conllu), ["other columns"]);
    assert_eq!(losses(OutputFormat::Up1English), ["argument spans", "other columns"]);
    assert!(losses(OutputFormat::Ud).contains(&"frames"));
    assert!(losses(OutputFormat::Conll2012).contains(&"dependency trees"));
}

#[test]
fn mixed_line_ends_among_comments_lose_no_sentence() {
    let text = "# a\r\r# b\n# c\n# d\r\r1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n";
    let records = crate::read("a.conllu", "en", text);
    let words = records.iter().flatten().flat_map(|record| &record.pair.source.tokens);
    assert_eq!(words.map(|token| token.form.as_str()).collect::<Vec<_>>(), ["Go"]);
}

#[test]
fn role_columns_may_be_in_another_namespace() {
    let text =
        "# global.columns = ID FORM GOLD:PRED GOLD:ARGHEADS\n1 Owls _ _\n2 hunt hunt.01 A0:1";
    assert_eq!(frames(&sentence("a.conllup", &tabbed(text))), ["hunt.01: A0[Owls]"]);
}

#[test]
fn bio_tags_are_no_props() {
    assert!(refusal("a.props", "en", "Owls - B-A0\nhunt hunt B-V\n. - O").contains("BIO tags"));
}

#[test]
fn the_text_of_conllu_holds_nothing_between_its_words_but_spaces() {
    let record = r#"{"source": {"text": "a\u200bb\u200b c", "tokens": ["a", "b", "c"], "offsets": [[0,1], [2,3], [5,6]]}}"#;
    let output = convert("a.jsonl", record, OutputFormat::Ud);
    assert!(
        output.contains("# text = ab c\n1\ta\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n"),
        "{output}"
    );
    assert_eq!(output.matches("SpaceAfter").count(), 1);
}
