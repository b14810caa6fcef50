//! Frame files of the English and Chinese PropBanks.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use bisrl_core::{Glossary, Rolesets};

use crate::bytes::decompress;
use crate::format::extension;
use crate::limits::RECORD_BYTES;
use crate::xml::{Element, Xml};
use crate::{Encoding, Error, Input};

/// Reads frame XML from a file, from a folder of files, or from a `.tar` or `.tar.gz` archive.
///
/// An English roleset is indexed under its own lemma, under the first word of that if it has
/// several, and under its aliases that are verbs.
///
/// # Errors
/// A file cannot be read, or no roleset is found. A malformed file is an error if it is named alone;
/// in a folder or an archive it is left out with a warning.
pub fn read_frames(path: impl AsRef<Path>, encoding: Encoding) -> Result<Rolesets, Error> {
    let mut rolesets = Rolesets::default();
    read(path.as_ref(), encoding, |roleset| roleset.index(&mut rolesets, is_verb))?;
    Ok(rolesets)
}

/// [`read_frames`], with each roleset under its aliases that are nouns or adjectives too.
///
/// # Errors
/// As for [`read_frames`].
pub fn read_aliases(path: impl AsRef<Path>, encoding: Encoding) -> Result<Rolesets, Error> {
    let mut rolesets = Rolesets::default();
    let wanted = |pos: &str| matches!(pos, "v" | "n" | "j");
    read(path.as_ref(), encoding, |roleset| roleset.index(&mut rolesets, wanted))?;
    Ok(rolesets)
}

/// Reads what the rolesets and their roles mean, from the same files as [`read_frames`].
///
/// # Errors
/// As for [`read_frames`].
pub fn read_glossary(path: impl AsRef<Path>, encoding: Encoding) -> Result<Glossary, Error> {
    let mut glossary = Glossary::default();
    read(path.as_ref(), encoding, |roleset| roleset.describe(&mut glossary))?;
    Ok(glossary)
}

fn read(path: &Path, encoding: Encoding, mut visit: impl FnMut(Roleset)) -> Result<(), Error> {
    let mut found = false;
    let mut read_file = |input: Input| {
        input.rolesets(|roleset| {
            found = true;
            visit(roleset);
        })
    };
    if path.is_dir() {
        let files = path.read_dir().and_then(|files| files.map(|file| Ok(file?.path())).collect());
        let mut files: Vec<_> = files.map_err(|error| Error::io(path, error))?;
        files.sort();
        for file in files.iter().filter(|file| is_frame_file(file)) {
            skip_if_faulty(read_file(Input::open(file, encoding)?));
        }
    } else if matches!(&*extension(path), "tar" | "tgz") {
        read_archive(path, encoding, read_file).map_err(|error| Error::io(path, error))?;
    } else {
        read_file(Input::open(path, encoding)?)?;
    }
    if !found {
        return Err(Error::new(&path.to_string_lossy(), None, "no roleset was found"));
    }
    Ok(())
}

/// PropBank's own collection has a few malformed files, which must not cost the thousands of others.
fn skip_if_faulty(outcome: Result<(), Error>) {
    if let Err(error) = outcome {
        tracing::warn!("{error}; the file is left out");
    }
}

/// Hidden files are left out: archives made on macOS have one beside each file.
fn is_frame_file(path: &Path) -> bool {
    extension(path) == "xml"
        && !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.')
}

fn read_archive(
    path: &Path,
    encoding: Encoding,
    mut read_file: impl FnMut(Input) -> Result<(), Error>,
) -> io::Result<()> {
    for entry in tar::Archive::new(decompress(File::open(path)?)?).entries()? {
        let entry = entry?;
        let name = path.join(entry.path()?);
        if is_frame_file(&name) && entry.header().entry_type().is_file() {
            let mut bytes = Vec::new();
            entry.take(2 * RECORD_BYTES as u64).read_to_end(&mut bytes)?;
            let input = Input::new(&name.to_string_lossy(), Cursor::new(bytes), encoding);
            skip_if_faulty(input.and_then(&mut read_file));
        }
    }
    Ok(())
}

impl Input {
    /// Adds the rolesets of one frame file, English or Chinese: see [`read_frames`].
    ///
    /// # Errors
    /// The XML is malformed.
    pub fn frames(self, rolesets: &mut Rolesets) -> Result<(), Error> {
        self.rolesets(|roleset| roleset.index(rolesets, is_verb))
    }

    fn rolesets(self, mut visit: impl FnMut(Roleset)) -> Result<(), Error> {
        if let Some(root) = Xml::new(self).next_element(&[])? {
            english(&root, &mut visit);
            chinese(&root, &mut visit);
        }
        Ok(())
    }
}

/// A roleset of either PropBank.
struct Roleset<'a> {
    name: String,
    definition: &'a str,
    lemmas: Vec<&'a str>,
    aliases: Vec<&'a Element>,
    /// Each role's number or `M`, its function tag and its description.
    roles: Vec<[&'a str; 3]>,
}

fn is_verb(pos: &str) -> bool {
    pos == "v"
}

fn is_number(number: &str) -> bool {
    matches!(number.as_bytes(), [b'0'..=b'9'])
}

impl Roleset<'_> {
    /// Lists the numbered roles under each lemma, and under each alias of a wanted part of speech.
    fn index(&self, rolesets: &mut Rolesets, wanted: fn(&str) -> bool) {
        let name = |&[number, tag, _]: &[&str; 3]| match tag {
            "" => number.to_owned(),
            tag => format!("{number}-{}", tag.to_uppercase().replace(' ', "")),
        };
        let roles: Vec<_> = self.roles.iter().filter(|role| is_number(role[0])).map(name).collect();
        let aliases = self.aliases.iter().filter(|alias| wanted(alias.attribute("pos")));
        let lemmas = self.lemmas.iter().map(|&lemma| lemma.to_owned());
        for lemma in aliases.map(|alias| alias.text()).chain(lemmas).filter(|l| !l.is_empty()) {
            rolesets.insert(&lemma, &self.name, &roles);
        }
    }

    fn describe(&self, glossary: &mut Glossary) {
        let roles = self.roles.iter().map(|&[number, tag, description]| match number {
            "m" | "M" => (format!("AM-{}", tag.to_uppercase()), description),
            _ => (format!("A{}", number.to_uppercase()), description),
        });
        glossary.insert(&self.name, self.definition, roles);
    }
}

fn english(root: &Element, visit: &mut impl FnMut(Roleset)) {
    for predicate in root.children("predicate") {
        for roleset in predicate.children("roleset").filter(|set| !set.attribute("id").is_empty()) {
            let id = roleset.attribute("id");
            let own = id.rsplit_once('.').map_or(id, |(lemma, _)| lemma);
            let all = |list, item| roleset.children(list).flat_map(move |list| list.children(item));
            visit(Roleset {
                name: id.to_owned(),
                definition: roleset.attribute("name"),
                lemmas: vec![
                    own,
                    own.split('_').next().unwrap_or(own),
                    predicate.attribute("lemma"),
                ],
                aliases: all("aliases", "alias").collect(),
                roles: attributes(all("roles", "role"), ["n", "f", "descr"]),
            });
        }
    }
}

fn chinese(root: &Element, visit: &mut impl FnMut(Roleset)) {
    let Some(lemma) = root.children("id").next().map(Element::text) else { return };
    for frameset in root.children("frameset") {
        let sense = frameset.attribute("id").trim_start_matches('f');
        visit(Roleset {
            name: format!("{lemma}.{sense:0>2}"),
            definition: frameset.attribute("edef"),
            lemmas: vec![&lemma],
            aliases: Vec::new(),
            roles: attributes(frameset.children("role"), ["argnum", "f", "argrole"]),
        });
    }
}

fn attributes<'a>(roles: impl Iterator<Item = &'a Element>, names: [&str; 3]) -> Vec<[&'a str; 3]> {
    roles.map(|role| names.map(|name| role.attribute(name))).collect()
}
