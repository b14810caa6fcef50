//! The files that translators have: TMX, XLIFF, gettext and workbooks.

use std::io::Write;

use super::*;

fn ids(records: &[Result<Record, String>]) -> Vec<&str> {
    records.iter().map(|record| &*record.as_ref().unwrap().pair.id).collect()
}

#[test]
fn placeholders_stay_and_formatting_parts_words() {
    for (segment, text) in [
        ("Owls hunt<ph type='lb'>&lt;br/></ph>mice<ph>&lt;img></ph>.", "Owls hunt mice."),
        ("<ph x='1'>{0}</ph> left <ph>%s</ph>", "{0} left %s"),
        ("un<bpt i='1'>{\\b </bpt>tie<ept i='1'>}</ept>d <ph/> it", "untied  it"),
    ] {
        let unit = format!("<tu><tuv xml:lang='en'><seg>{segment}</seg></tuv></tu>");
        assert_eq!(sentence("a.tmx", &unit).text, text);
    }
}

#[test]
fn a_tag_of_the_same_script_is_preferred() {
    let variant = |tag: &str| format!("<tuv xml:lang='{tag}'><seg>{tag}</seg></tuv>");
    let unit = format!("<tu>{}</tu>", ["zh-TW", "zh-Hans-CN", "en-US-x-mt"].map(variant).concat());
    for (lang, tag) in [("zh", "zh-Hans-CN"), ("zh-Hans", "zh-Hans-CN"), ("zh-Hant", "zh-TW")] {
        assert_eq!(texts(read("a.tmx", &format!("{lang},en"), &unit)), [[tag, "en-US-x-mt"]]);
    }
}

const XLIFF_1: &str = r#"<xliff version="1.2"><file source-language="en-GB" target-language="zh-CN"><body>
<trans-unit id="a"><source><x id="1" equiv-text="{name}"/> fed <g id="2">the owl</g>.</source>
  <target><mrk mtype="seg"><x id="1" equiv-text="{name}"/>喂了猫头鹰。</mrk></target>
  <alt-trans><target>别的</target></alt-trans><note>Not this.</note></trans-unit>
<group translate="no"><trans-unit id="b"><source>Left out</source></trans-unit></group>
<group><trans-unit id="c"><source>Birds<x id="1" ctype="lb"/>sing.</source></trans-unit></group>
</body></file></xliff>"#;

const XLIFF_2: &str = r#"<xliff version="2.0" srcLang="en" trgLang="zh"><file id="f">
<unit id="a"><originalData><data id="d">{name}</data></originalData>
  <segment><source><ph id="1" dataRef="d"/> fed</source><target order="3">猫头鹰。</target></segment>
  <ignorable><source> </source><target/></ignorable>
  <segment><source><pc id="2">the owl</pc><cp hex="2E"/></source><target order="1"><ph id="1" dataRef="d"/>喂了</target></segment></unit>
<unit id="b" translate="no"><segment><source>Left out</source></segment></unit>
<unit id="c"><segment><source>Birds sing.</source></segment></unit></file></xliff>"#;

const PO: &str = r#"# A catalogue.
msgid ""
msgstr ""
"Language: zh_CN\n"

#, fuzzy
#| msgid "Old"
msgctxt "a"
msgid ""
"{name} fed "
"the owl."
msgstr "{name}喂了猫头鹰。"

#~ msgid "Left out"
#~ msgstr "别的"

#: c
msgid "Birds sing."
msgstr ""
"#;

#[test]
fn units_give_their_ids_and_their_text_in_either_direction() {
    let expected = [["{name} fed the owl.", "{name}喂了猫头鹰。"], ["Birds sing.", ""]];
    for file in [("a.xlf", XLIFF_1), ("a.xliff", XLIFF_2), ("a.po", PO)] {
        let followed = read_files(&[file], 1, "zh,en", |o, _| o.follow_direction = true);
        assert_eq!(ids(&followed), ["a", "c"], "{}", file.0);
        assert_eq!(followed[0].as_ref().unwrap().pair.source.lang, "en");
        assert_eq!(texts(followed), expected, "{}", file.0);
        assert_eq!(texts(read_file(file.0, "zh,en", file.1)), expected.map(|[en, zh]| [zh, en]));
        assert_eq!(texts(read_file(file.0, "zh", file.1)), expected.map(|[_, zh]| [zh]));
        let other = read_file(file.0, "de,en", file.1).remove(0).unwrap_err();
        assert!(other.contains("not in de and en"), "{other}");
    }
}

#[test]
fn a_catalogue_pairs_its_plurals_and_loses_only_a_bad_entry() {
    let plural = "msgid \"A \\\"bird\\\"\"\nmsgid_plural \"Birds\"\nmsgstr[0] \"鸟\"\n";
    assert_eq!(texts(read("a.po", "zh,en", plural)), [["鸟", "Birds"]]);
    let two = format!("{plural}msgstr[1] \"众鸟\"");
    assert_eq!(texts(read("a.po", "zh,en", two)), [["鸟", "A \"bird\""], ["众鸟", "Birds"]]);
    let records = read("a.po", "zh,en", format!("msgid \"a\"\noops\n\n{plural}"));
    assert!(
        records[0].as_ref().unwrap_err().starts_with("a.po, line 2: bad entry")
            && records[1].is_ok()
    );
}

/// A workbook whose sheets are given as lines with tabs.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, xml: String| {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |id: &str, kind, to: &str| {
        format!("<Relationship Id='{id}' Type='{KINDS}/{kind}' Target='{to}'/>")
    };
    let (mut list, mut relations) = (String::new(), String::new());
    for (name, rows) in sheets {
        list += &format!("<sheet name='{name}' r:id='{name}'/>");
        relations += &relation(name, "worksheet", &format!("worksheets/{name}.xml"));
        let rows = rows.lines().zip(1..).map(|(row, number)| {
            let cells = row.split('\t').zip('A'..).filter(|(text, _)| !text.is_empty());
            let cells = cells.map(|(text, column)| match text.parse::<u32>() {
                Ok(_) => format!("<c r='{column}{number}'><v>{text}</v></c>"),
                Err(_) => {
                    format!("<c r='{column}{number}' t='inlineStr'><is><t>{text}</t></is></c>")
                }
            });
            format!("<row r='{number}'>{}</row>", cells.collect::<String>())
        });
        let rows: String = rows.collect();
        add(
            &format!("xl/worksheets/{name}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
    }
    add(
        "xl/workbook.xml",
        format!("<workbook xmlns:r='{KINDS}'><sheets>{list}</sheets></workbook>"),
    );
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{relations}</Relationships>"));
    add(
        "_rels/.rels",
        format!(
            "<Relationships>{}</Relationships>",
            relation("1", "officeDocument", "xl/workbook.xml")
        ),
    );
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_sheet_is_read_like_any_table() {
    let first = "Our corpus\n\nid\tEnglish\tChinese\n17\t\"Birds\" sing\t鸟唱歌\n18\tFish swim";
    let bytes = workbook(&[("Cover", "Our notes"), ("First", first), ("Second", "鱼\tFish")]);
    let records = read("a.xlsx", "zh,en", &bytes);
    assert_eq!(ids(&records), ["17", "18"]);
    assert_eq!(records[0].as_ref().unwrap().place(), Some(("a.xlsx", 4)));
    assert_eq!(texts(records), [["鸟唱歌", "\"Birds\" sing"], ["", "Fish swim"]]);
    let open = |bytes: &[u8], sheet: &str| {
        let mut options = options("zh,en");
        options.sheet = Some(sheet.into());
        Reader::new(vec![input("a.xlsx", bytes)], &options).map_err(|error| error.to_string())
    };
    assert_eq!(texts(outcomes(open(&bytes, "second").unwrap())), [["鱼", "Fish"]]);
    assert!(open(&bytes, "Third").err().unwrap().contains("only \"Cover\", \"First\""));
    assert!(open(&bytes[..99], "First").err().unwrap().contains("not a workbook"));
}
