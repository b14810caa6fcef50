//! The word aligner, trained and run on the same pairs as its peer.

use anyhow::Result;
use bisrl::io::read_pairs;
use bisrl::{Labeler, Sentence};
use bisrl_word_align::Aligner;

use super::{Bench, median};
use crate::data::LANGS;

pub(super) fn against_eflomal(bench: &mut Bench) -> Result<()> {
    let (labeler, mut pairs, mut lines) = (Labeler::new()?, Vec::new(), String::new());
    for name in ["ntrex", "flores", "tico19"] {
        for pair in
            read_pairs(&[bench.arguments.data.path(&format!("parallel/{name}.tsv"))], &LANGS)?
        {
            let Ok(pair) = labeler.parse(pair) else { continue };
            let words: Vec<Vec<_>> = pair
                .sides()
                .map(|side| side.tokens.iter().map(|token| token.norm.to_lowercase()).collect())
                .collect();
            lines += &format!("{}\t{}\n", words[0].join(" "), words[1].join(" "));
            pairs.push((
                Sentence::from_tokens(LANGS[0], &words[0]),
                Sentence::from_tokens(LANGS[1], &words[1]),
            ));
        }
    }
    let input = bench.scratch.path().join("words.tsv");
    std::fs::write(&input, lines)?;
    let ours = median(3, || {
        let aligner = Aligner::train(&pairs, &[], &Default::default());
        for (source, target) in &pairs {
            std::hint::black_box(aligner.align(source, target).grow_diag_final_and());
        }
        Ok(())
    })?;
    let theirs = bench.peer("eflomal", &input)?.get("seconds")?;
    bench.record(
        &format!("Learning to align {} pairs, and aligning them", pairs.len()),
        "eflomal, one sampler",
        ours,
        theirs,
    );
    Ok(())
}
