//! CoNLL-2009, in and out.

use bisrl_core::Sentence;

use super::heads;
use super::kept::{Columns, Original};
use super::line::{Line, dependencies};
use super::table::Table;
use crate::error::quote;
use crate::{Error, InputFormat};

/// The gold column of each layer. The predicted one follows it.
const LAYERS: [usize; 5] = [2, 4, 6, 8, 10];
const FILLPRED: usize = 12;

/// What CoNLL-U calls the layers, and what the columns that were not read are called.
const READ: [&str; 5] = ["LEMMA", "XPOS", "FEATS", "HEAD", "DEPREL"];
const GOLD: [&str; 5] = ["09:LEMMA", "09:POS", "09:FEAT", "09:HEAD", "09:DEPREL"];
const PREDICTED: [&str; 5] = ["09:PLEMMA", "09:PPOS", "09:PFEAT", "09:PHEAD", "09:PDEPREL"];

const UNIVERSAL_TAGS: &str =
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X";

/// Reads the predicted columns, or the gold ones. Where those are unset, it reads the others.
pub(crate) fn parse(table: &Table, gold: bool, lang: &str) -> Result<(Sentence, Columns), Error> {
    table.width(FILLPRED)?;
    let words: Vec<_> = table.rows.iter().filter(|_| !table.is_placeholder(1, 4)).collect();
    if let Some((row, id)) =
        words.iter().zip(1usize..).find(|(row, id)| row.cell(0).parse() != Ok(*id))
    {
        let found = quote(row.cell(0));
        return Err(table.error(row, format!("the ID {found} stands where word {id} is expected")));
    }
    let read = LAYERS.map(|column| {
        let (first, second) = if gold { (column, column + 1) } else { (column + 1, column) };
        let unset = |column| words.iter().all(|row| matches!(row.cell(column), "_" | "-"));
        if unset(first) && !unset(second) { second } else { first }
    });
    let [lemma, tag, _, head, relation] = read;
    let universal = |tag| UNIVERSAL_TAGS.split(' ').any(|known| known == tag);
    let universal = words.iter().all(|row| universal(row.cell(tag)));
    let mut sentence = Sentence::from_tokens(lang, words.iter().map(|row| row.cell(1)));
    for (token, row) in sentence.tokens.iter_mut().zip(&words) {
        token.lemma = row.value(lemma).to_owned();
        row.value(tag).clone_into(if universal { &mut token.upos } else { &mut token.xpos });
    }
    sentence.dependencies = table.tree(&words, Some(head), Some(relation))?;
    sentence.frames = heads::frames(table, &words, &sentence, FILLPRED, FILLPRED + 1)?;
    let layers = (0..LAYERS.len()).flat_map(|at| {
        if read[at] == LAYERS[at] { [READ[at], PREDICTED[at]] } else { [GOLD[at], READ[at]] }
    });
    Ok((sentence, Columns::new(["ID", "FORM"].into_iter().chain(layers))))
}

/// Writes the sentence's syntax in both columns of each layer, but for one that was not read.
pub(crate) fn render(sentence: &Sentence, original: &Original, out: &mut Vec<u8>) {
    let mut line = Line::unspaced(out);
    line.comments(original.comments_of(InputFormat::Conll2009));
    if sentence.is_empty() {
        line.raw("1\t_\t_\t_\t_\t_\t_\t_\t0\t0\troot\troot\t_\t_\n");
    }
    let (tree, frames) = (dependencies(sentence), heads::in_order(sentence));
    let unread = [GOLD, PREDICTED].map(|names| names.map(|name| original.columns.find(name)));
    let features = original.columns.find("FEATS");
    let mut digits = itoa::Buffer::new();
    for (word, token) in sentence.tokens.iter().enumerate() {
        line.digits(word + 1).next().cell(&token.form);
        let head = tree.as_ref().map(|tree| tree.head(word).map_or(0, |head| head + 1));
        let layers = [
            token.lemma.as_str(),
            token.tag(),
            original.cell(word, features).unwrap_or_default(),
            head.map_or("", |head| digits.format(head)),
            tree.as_ref().map_or("", |tree| tree.relation(word)),
        ];
        for (layer, value) in layers.into_iter().enumerate() {
            for columns in &unread {
                line.cell(original.cell(word, columns[layer]).unwrap_or(value));
            }
        }
        heads::render(&mut line, &frames, word, false);
        line.end();
    }
    line.raw("\n");
}
