//! Turns records into bytes.

use bisrl_core::Sentence;

use crate::columns::conllu_out::Layout;
use crate::columns::kept::{Columns, Original};
use crate::columns::line::Line;
use crate::columns::{conll2009, spans_out};
use crate::json::write::{render_failure, render_json, render_scores};
use crate::raw::csv_out;
use crate::trees::brackets;
use crate::{InputFormat, OutputFormat as Format, Reader, Record, alignments, view};

/// The bytes of each output file. Only a format with one language to a file uses the second.
pub type Buffers = [Vec<u8>; 2];

/// Renders records in one format. It holds no state, so any thread can render any record.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Writer {
    /// Whether `text` output may use colour.
    pub color: bool,
    /// The terminal's width in columns, for `text` output.
    pub width: Option<usize>,
    /// Whether `text` and `csv` show the findings of checked pairs, in place of their frames.
    pub findings: bool,
    pub(crate) format: Format,
    pub(crate) sides: usize,
    /// The columns that each side's input declares.
    declared: [Columns; 2],
    /// Whether each side's input opens its own CoNLL-2012 documents.
    documents: [bool; 2],
}

impl Writer {
    /// A writer of records with one side or two.
    pub fn new(format: Format, sides: usize) -> Self {
        let (declared, documents) = Default::default();
        let sides = sides.clamp(1, 2);
        Self { color: false, width: None, findings: false, format, sides, declared, documents }
    }

    /// A writer of this reader's records, which keeps any columns of their own.
    pub fn after(reader: &Reader, format: Format) -> Self {
        Self {
            declared: [0, 1].map(|side| reader.declared(side)),
            documents: [0, 1].map(|side| reader.format(side) == InputFormat::Conll2012),
            ..Self::new(format, reader.langs().len())
        }
    }

    /// The same for records that [keep their target](Record::keep_target) alone.
    pub fn for_target(mut self) -> Self {
        self.declared.reverse();
        self.documents.reverse();
        Self { sides: 1, ..self }
    }

    /// How many files are written: one for each side, or one in all.
    pub fn files(&self) -> usize {
        if self.format.is_one_sided() { self.sides } else { 1 }
    }

    fn is_conllu(&self) -> bool {
        self.format.read_as() == Some(InputFormat::Conllu)
    }

    /// Appends what stands before the first record.
    pub fn header(&self, out: &mut Buffers) {
        for (side, out) in out.iter_mut().enumerate().take(self.files()) {
            match self.format {
                Format::Html => view::html::header(out),
                Format::Csv => csv_out::header(self.findings, out),
                Format::Conll2012 if !self.documents[side] => {
                    out.extend_from_slice(spans_out::BEGIN.as_bytes())
                }
                format if self.is_conllu() => Layout::new(format, &self.declared[side]).header(out),
                _ => {}
            }
        }
    }

    /// Appends a record.
    pub fn record(&self, record: &Record, out: &mut Buffers) {
        let (pair, [first, _]) = (&record.pair, &mut *out);
        match self.format {
            Format::Text if self.findings => {
                view::text::doubtful(pair, self.color, self.width, first)
            }
            Format::Text => view::text::record(pair, self.color, self.width, first),
            Format::Html => view::html::record(pair, first),
            Format::Jsonl => render_json(pair, first),
            Format::Scores => render_scores(pair, first),
            Format::Csv if self.findings => csv_out::findings(pair, first),
            Format::Csv => csv_out::arguments(pair, first),
            Format::Pharaoh => alignments::render_pharaoh(pair.alignment.as_ref(), first),
            Format::Tsv => {
                pair.sides()
                    .fold(&mut Line::tabbed(first), |line, side| line.text(&side.text).raw("\t"))
                    .end();
            }
            _ => {
                let (absent, mut sides) = (Sentence::default(), pair.sides());
                let id = record.repeat.map(|number| format!("{}-{number}", pair.id));
                for (side, out) in out.iter_mut().enumerate().take(self.sides) {
                    let sentence = sides.next().unwrap_or(&absent);
                    let original = Original::new(record.kept[side].as_ref(), sentence);
                    self.side(side, id.as_ref().unwrap_or(&pair.id), sentence, &original, out);
                }
            }
        }
    }

    /// Appends what stands for a pair that could not be labelled. A format with no place for the
    /// message gets an empty sentence, so that its files stay in step with the input.
    pub fn failure(&self, id: &str, message: &str, out: &mut Buffers) {
        let [first, _] = &mut *out;
        match self.format {
            Format::Text => view::text::failure(id, message, self.color, first),
            Format::Html => view::html::failure(id, message, first),
            Format::Jsonl | Format::Scores => render_failure(id, message, first),
            Format::Csv => csv_out::failure(id, message, self.findings, first),
            Format::Pharaoh => first.push(b'\n'),
            Format::Tsv => first.extend_from_slice(if self.sides == 2 { b"\t\n" } else { b"\n" }),
            _ => {
                for (side, out) in out.iter_mut().enumerate().take(self.sides) {
                    if self.is_conllu() {
                        Line::tabbed(out).raw("# error = ").text(message).raw("\n");
                    }
                    self.side(side, id, &Sentence::default(), &Original::default(), out);
                }
            }
        }
    }

    /// Appends what stands after the last record.
    pub fn footer(&self, out: &mut Buffers) {
        for out in out.iter_mut().take(self.files()) {
            match self.format {
                Format::Html => view::html::footer(out),
                Format::Conll2012 => out.extend_from_slice(spans_out::END.as_bytes()),
                _ => {}
            }
        }
    }

    fn side(
        &self,
        side: usize,
        id: &str,
        sentence: &Sentence,
        original: &Original,
        out: &mut Vec<u8>,
    ) {
        match self.format {
            Format::Conll2009 => conll2009::render(sentence, original, out),
            Format::Brackets => {
                brackets::render(sentence, out);
                out.push(b'\n');
            }
            format if self.is_conllu() => {
                Layout::new(format, &self.declared[side]).render(id, sentence, original, out);
            }
            format => spans_out::render(format, sentence, original, out),
        }
    }
}
