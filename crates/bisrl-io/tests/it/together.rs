//! Files that are not in their languages, or do not belong together.

use bisrl_core::Alignment;

use super::*;

/// The message of a refusal that comes before any record.
fn refused(mut records: Vec<Result<Record, String>>) -> String {
    assert_eq!(records.len(), 1, "{records:?}");
    records.remove(0).unwrap_err()
}

#[test]
fn a_file_in_another_language_is_refused_but_not_for_one_odd_line() {
    for (first, cause) in [
        ("Vögel singen gern.", "a.tsv: the text given as `zh` is in Latin letters"),
        ("鳥が歌っている。", "a.tsv: the text given as `zh` is Japanese"),
        ("새가 노래한다.", "a.tsv: the text given as `zh` is Korean"),
    ] {
        let odd = format!("{first}\tBirds like to sing.\n");
        assert_eq!(refused(read_file("a.tsv", "zh,en", &odd.repeat(2))), cause);
        assert_eq!(refusal("a.tsv", "zh,en", &odd), cause);
        assert_eq!(
            texts(read_file("a.tsv", "zh,en", &format!("{odd}鱼游泳。\tFish swim."))).len(),
            2
        );
        let files = [("a.tsv", &*odd)];
        assert_eq!(texts(read_files(&files, 1, "zh,en", |o, _| o.unchecked = true)).len(), 1);
    }
    assert!(
        refused(read_file("a.tsv", "zh,en", "Fish swim.\t鱼游泳。")).contains("other way round")
    );
    assert_eq!(
        texts(read_file("a.tsv", "zh,en", "OK\tOkay\n用 Linux Kernel Modules\tUse them")).len(),
        2
    );
}

#[test]
fn a_memory_that_lacks_a_language_is_refused() {
    let unit =
        "<tu><tuv xml:lang='ja'><seg>鳥</seg></tuv><tuv xml:lang='en'><seg>Bird</seg></tuv></tu>";
    let message = refused(read_file("a.tmx", "zh,en", &format!("<tmx>{unit}</tmx>")));
    assert_eq!(message, "a.tmx: no unit has zh; the first has ja,en");
}

fn treebank(ids: &str) -> String {
    let block = |id| format!("# sent_id = {id}\n1 x _ _ _ _ 0 root _ _\n\n");
    tabbed(&ids.split(' ').map(block).collect::<String>())
}

#[test]
fn the_same_ids_in_another_order_are_refused() {
    let both = |second| {
        let files = [("a.conllu", &*treebank("1 2 3")), ("b.conllu", &*treebank(second))];
        read_files(&files, 2, "zh,en", |_, _| {})
    };
    for other in ["2 1 3", "3 1 2", "1 3 4"] {
        assert!(refused(both(other)).contains("the same ids in another order"), "{other}");
    }
    for fitting in ["1 2 3", "0 1 2", "e1 e2 e3", "1 x 3"] {
        assert_eq!(texts(both(fitting)).len(), 3, "{fitting}");
    }
}

#[test]
fn stand_off_roles_join_by_their_source_id_or_are_refused() {
    let join = |comments: &str| {
        let roles = format!("{comments}\n1\tgo.01\t_\t_\n");
        let files = [("a.conllu", &*treebank("s1 s2")), ("roles", &*roles)];
        read_files(&files, 1, "en", |o, folder| o.roles = vec![folder.join("roles")])
    };
    let joined = join("# source_sent_id = conllu 2.9 UD_Owl/owl.conllu s2\n# sent_id = s1");
    let counts = joined.iter().map(|record| record.as_ref().unwrap().pair.source.frames.len());
    assert_eq!(Vec::from_iter(counts), [0, 1]);
    assert!(refused(join("# sent_id = t1")).starts_with("roles: no sent_id or source_sent_id"));
}

fn aligned(alignment: &str, from_one: bool) -> Result<Alignment, String> {
    let files = [("a.txt", "鸟 唱 歌 ||| birds sing songs"), ("a.align", alignment)];
    let mut records = read_files(&files, 1, "zh,en", |o, folder| {
        (o.alignment, o.align_from_one) = (Some(folder.join("a.align")), from_one);
    });
    records.remove(0).map(|record| record.pair.alignment.unwrap())
}

#[test]
fn links_may_be_possible_ones_or_count_from_one() {
    let links = Ok(Alignment::new([(0, 0), (1, 2), (2, 2)]));
    assert_eq!(aligned("0-0 1p2 2?2", false), links);
    assert_eq!(aligned("1-1 2-3 3-3", true), links);
    assert!(aligned("0-0", true).unwrap_err().contains("counts from 0"));
    assert_eq!(aligned("\n", false), Ok(Alignment::default()));
}

#[test]
fn the_words_of_giza_show_its_direction_and_its_order() {
    let giza = |number, target: &str, source: &str| {
        aligned(
            &format!(
                "# Sentence pair ({number}) source length 3\n{target}\nNULL ({{ }}) {source}\n"
            ),
            false,
        )
    };
    let links = Ok(Alignment::new([(1, 2)]));
    assert_eq!(giza(1, "Birds sing song", "鸟 ({ }) 唱 ({ 3 }) 歌 ({ })"), links);
    assert_eq!(giza(1, "鸟 唱 歌", "birds ({ }) sing ({ }) songs ({ 2 })"), links);
    let other =
        |number| giza(number, "fish eat worms", "鱼 ({ 1 }) 吃 ({ }) 虫 ({ })").unwrap_err();
    assert!(other(2).contains("this is pair 2, where pair 1 is due"));
    assert!(other(1).contains("not those of the pair"));
}
