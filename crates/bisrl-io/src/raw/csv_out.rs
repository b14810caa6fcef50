//! CSV with a row per argument, or a row per finding.

use bisrl_core::{Pair, Sentence, Span};

use crate::json::write::{Text, rounded};
use crate::view::findings;

/// Programs cut columns by number, so new ones go at the end.
const ARGUMENTS: &str = "id,side,lang,predicate_index,predicate,roleset,role,start,end,head,text,\
    probability,projected,changed,partner_role,partner_text,error,meaning,consistent,overlap,\
    similarity,source_sentence,target_sentence";
const FINDINGS: &str = "id,score,kind,probability,message,source_text,target_text,\
    source_sentence,target_sentence,source_start,source_end,target_start,target_end,error";

/// A row being written. Each cell is followed by a comma, and `end` takes back the last.
struct Row<'a>(&'a mut Vec<u8>);

impl Row<'_> {
    /// Writes text cells. One that a spreadsheet would run as a formula gets an apostrophe in front.
    fn texts<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> &mut Self {
        for text in texts {
            if !text.is_empty() {
                let formula =
                    text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
                let guarded = formula || text.starts_with(['\t', '\r', '\n']);
                self.0.extend_from_slice(if guarded { b"\"'" } else { b"\"" });
                for piece in text.split_inclusive('"') {
                    self.0.extend_from_slice(piece.as_bytes());
                    self.0.extend(piece.ends_with('"').then_some(b'"'));
                }
                self.0.push(b'"');
            }
            self.0.push(b',');
        }
        self
    }

    /// Writes a number or a truth value, or leaves the cell empty.
    fn value(&mut self, value: Option<impl serde::Serialize>) -> &mut Self {
        if let Some(value) = value {
            // Writing numbers to memory cannot fail.
            let _ = serde_json::to_writer(&mut *self.0, &value);
        }
        self.0.push(b',');
        self
    }

    fn span(&mut self, span: Option<Span>) -> &mut Self {
        self.value(span.map(|span| span.start)).value(span.map(|span| span.end))
    }

    fn sentences(&mut self, pair: &Pair) -> &mut Self {
        self.texts([&*pair.source.text, pair.target.as_ref().map_or("", |side| &side.text)])
    }

    fn end(&mut self) {
        self.0.pop();
        self.0.extend_from_slice(b"\r\n");
    }
}

fn columns(findings: bool) -> &'static str {
    if findings { FINDINGS } else { ARGUMENTS }
}

/// The byte order mark makes Excel read the file as UTF-8.
pub(crate) fn header(findings: bool, out: &mut Vec<u8>) {
    out.extend_from_slice(format!("\u{feff}{}\r\n", columns(findings)).as_bytes());
}

pub(crate) fn arguments(pair: &Pair, out: &mut Vec<u8>) {
    let sides: Vec<(&Sentence, Text)> = pair.sides().map(|side| (side, Text::new(side))).collect();
    for (side, (sentence, text)) in sides.iter().enumerate() {
        for (place, frame) in sentence.frames.iter().enumerate() {
            let link = pair.links.iter().find(|link| [link.source, link.target][side] == place);
            let partner = |place: usize| {
                let (link, (other, text)) = link.zip(sides.get(1 - side))?;
                let pair = link.arguments.iter().find(|a| [a.source, a.target][side] == place)?;
                let frame = other.frames.get([link.target, link.source][side])?;
                let argument = frame.arguments.get([pair.target, pair.source][side])?;
                Some(([argument.role.as_str(), text.of(argument.span)], pair))
            };
            let predicate = sentence.tokens.get(frame.predicate).map_or("", |token| &token.form);
            for (place, argument) in frame.arguments.iter().enumerate() {
                let (partner, link) = partner(place).unzip();
                Row(out)
                    .texts([&*pair.id, ["source", "target"][side], &sentence.lang])
                    .value(Some(frame.predicate))
                    .texts([predicate, &frame.roleset, argument.role.as_str()])
                    .span(Some(argument.span))
                    .value(Some(argument.head))
                    .texts([text.of(argument.span)])
                    .value(Some(rounded(argument.probability)))
                    .value(Some(argument.projected))
                    .value(Some(argument.changed))
                    .texts(partner.unwrap_or_default())
                    .texts(["", argument.meaning.as_deref().unwrap_or_default()])
                    .value(link.map(|link| link.consistent))
                    .value(link.map(|link| rounded(link.overlap)))
                    .value(link.map(|link| rounded(link.similarity)))
                    .sentences(pair)
                    .end();
            }
        }
    }
}

pub(crate) fn findings(pair: &Pair, out: &mut Vec<u8>) {
    for finding in findings::of(pair) {
        let sides =
            [finding.source.zip(Some(&pair.source)), finding.target.zip(pair.target.as_ref())];
        Row(out)
            .texts([&*pair.id])
            .value(pair.verdict.as_ref().map(|verdict| rounded(verdict.score)))
            .texts([finding.kind.name()])
            .value(Some(rounded(finding.probability)))
            .texts([&*finding.message])
            .texts(sides.map(|words| words.map_or("", |(span, side)| side.text_of(span))))
            .sentences(pair)
            .span(finding.source)
            .span(finding.target)
            .texts([""])
            .end();
    }
}

pub(crate) fn failure(id: &str, message: &str, findings: bool, out: &mut Vec<u8>) {
    let cells = columns(findings).split(',').map(|column| match column {
        "id" => id,
        "error" => message,
        _ => "",
    });
    Row(out).texts(cells).end();
}

#[cfg(test)]
mod tests {
    use crate::{Buffers, OutputFormat, Writer, parse_json};

    /// The header, a record's rows and a failure's row.
    fn rows(json: &str, findings: bool) -> Vec<String> {
        let (mut writer, mut out) = (Writer::new(OutputFormat::Csv, 2), Buffers::default());
        writer.findings = findings;
        writer.header(&mut out);
        writer.record(&parse_json(json, &["zh", "en"]).unwrap().into(), &mut out);
        writer.failure("8", "bad", &mut out);
        String::from_utf8_lossy(&out[0]).split_terminator("\r\n").map(String::from).collect()
    }

    /// The filled cells of a row without commas in them, each after its column's name.
    fn named(rows: &[String], at: usize) -> String {
        let [names, cells] = [0, at].map(|row| rows[row].split(',').collect::<Vec<_>>());
        assert_eq!(names.len(), cells.len());
        let filled = names.iter().zip(cells).filter(|(_, cell)| !cell.is_empty());
        let cells: Vec<_> = filled.map(|(name, cell)| format!("{name}={cell}")).collect();
        cells.join(" ").replace(['"', '\u{feff}'], "")
    }

    const PAIR: &str = r#"{"id": "7", "score": 0.25,
      "source": {"tokens": ["狗", "叫"], "text": "狗叫", "frames": [{"predicate": 1, "arguments": [
        {"role": "A0", "start": 0, "end": 1}]}]},
      "target": {"tokens": ["Cats", "bark", "now"], "frames": [{"predicate": 1, "roleset": "bark.01",
        "arguments": [{"role": "A1", "meaning": "noise", "start": 0, "end": 1},
          {"role": "AM-TMP", "start": 2, "end": 3}]}]},
      "links": [{"source": 0, "target": 0, "arguments": [
        {"source": 0, "target": 0, "overlap": 0.5, "similarity": 0.125, "consistent": false}]}],
      "findings": [
        {"kind": "mistranslation", "probability": 0.75, "source": {"start": 0, "end": 1},
         "target": {"start": 0, "end": 1}, "message": "other animal"},
        {"kind": "addition", "probability": 0.5, "target": {"start": 2, "end": 3}, "message": "=new"}]}"#;
    const SENTENCES: &str = "source_sentence=狗叫 target_sentence=Cats bark now";

    #[test]
    fn an_arguments_row_has_its_meaning_link_and_sentences() {
        let rows = rows(PAIR, false);
        let linked = format!(
            "id=7 side=target lang=en predicate_index=1 predicate=bark roleset=bark.01 role=A1 \
             start=0 end=1 head=0 text=Cats probability=1.0 projected=false changed=false \
             partner_role=A0 partner_text=狗 meaning=noise consistent=false overlap=0.5 \
             similarity=0.125 {SENTENCES}"
        );
        assert_eq!(named(&rows, 2), linked);
        assert!(named(&rows, 3).ends_with(&format!("changed=false {SENTENCES}")));
        assert_eq!((named(&rows, 4), rows.len()), ("id=8 error=bad".into(), 5));
    }

    #[test]
    fn a_findings_row_has_its_words_and_sentences() {
        let rows = rows(PAIR, true);
        let expected = [
            format!(
                "id=7 score=0.25 kind=mistranslation probability=0.75 message=other animal \
                 source_text=狗 target_text=Cats {SENTENCES} source_start=0 source_end=1 \
                 target_start=0 target_end=1"
            ),
            format!(
                "id=7 score=0.25 kind=addition probability=0.5 message='=new target_text=now \
                 {SENTENCES} target_start=2 target_end=3"
            ),
            "id=8 error=bad".into(),
        ];
        assert_eq!((1..rows.len()).map(|at| named(&rows, at)).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn no_cell_is_a_live_formula() {
        let record = r#"{"id":"@x","source":{"lang":"en","tokens":["=A1","\"+\"","-2"],"frames":[
            {"predicate":1,"roleset":"+.01","arguments":[
              {"role":"A0","start":0,"end":2},{"role":"A1","start":2,"end":3}]}]}}"#;
        let rows = rows(record, false);
        assert_eq!(
            rows[1],
            r#""'@x","source","en",1,"""+""","'+.01","A0",0,2,1,"'=A1 ""+""",1.0,false,false,,,,,,,,"'=A1 ""+"" -2","#
        );
        assert!(rows[2].contains("\"'-2\""));
    }
}
