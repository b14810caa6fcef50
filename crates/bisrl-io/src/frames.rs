//! Frame files of the English and Chinese PropBanks.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use bisrl_core::Rolesets;

use crate::format::extension;
use crate::input::decompress;
use crate::limits::RECORD_BYTES;
use crate::xml::{Element, Xml};
use crate::{Encoding, Error, Input};

/// Reads frame XML from a file, from a folder of files, or from a `.tar` or `.tar.gz` archive.
///
/// An English roleset is indexed under its own lemma, under the first word of that if it has
/// several, and under its aliases that are verbs.
///
/// # Errors
/// A file cannot be read, or is no frame file.
pub fn read_frames(path: impl AsRef<Path>, encoding: Encoding) -> Result<Rolesets, Error> {
    let (path, mut rolesets) = (path.as_ref(), Rolesets::default());
    if path.is_dir() {
        let files = path.read_dir().and_then(|files| files.map(|file| Ok(file?.path())).collect());
        let mut files: Vec<_> = files.map_err(|error| Error::io(path, error))?;
        files.sort();
        for file in files.iter().filter(|file| is_frame_file(file)) {
            Input::open(file, encoding)?.frames(&mut rolesets)?;
        }
    } else if matches!(&*extension(path), "tar" | "tgz") {
        read_archive(path, encoding, &mut rolesets).map_err(|error| Error::io(path, error))??;
    } else {
        Input::open(path, encoding)?.frames(&mut rolesets)?;
    }
    if rolesets.is_empty() {
        return Err(Error::new(&path.to_string_lossy(), None, "no roleset was found"));
    }
    Ok(rolesets)
}

/// Hidden files are left out: archives made on macOS have one beside each file.
fn is_frame_file(path: &Path) -> bool {
    extension(path) == "xml"
        && !path.file_name().unwrap_or_default().to_string_lossy().starts_with('.')
}

fn read_archive(
    path: &Path,
    encoding: Encoding,
    rolesets: &mut Rolesets,
) -> io::Result<Result<(), Error>> {
    for entry in tar::Archive::new(decompress(File::open(path)?)?).entries()? {
        let entry = entry?;
        let name = path.join(entry.path()?);
        if is_frame_file(&name) && entry.header().entry_type().is_file() {
            let mut bytes = Vec::new();
            entry.take(2 * RECORD_BYTES as u64).read_to_end(&mut bytes)?;
            let input = Input::new(&name.to_string_lossy(), Cursor::new(bytes), encoding);
            if let Err(error) = input.and_then(|input| input.frames(rolesets)) {
                return Ok(Err(error));
            }
        }
    }
    Ok(Ok(()))
}

impl Input {
    /// Adds the rolesets of one frame file, English or Chinese: see [`read_frames`].
    ///
    /// # Errors
    /// The XML is malformed.
    pub fn frames(self, rolesets: &mut Rolesets) -> Result<(), Error> {
        if let Some(root) = Xml::new(self).next_element(None)? {
            english(&root, rolesets);
            chinese(&root, rolesets);
        }
        Ok(())
    }
}

/// Each role that has a number, with its function tag: `0-PAG`.
fn numbered<'a>(roles: impl Iterator<Item = &'a Element>, number: &str) -> Vec<String> {
    let roles = roles.filter(|role| matches!(role.attribute(number).as_bytes(), [b'0'..=b'9']));
    let name = |role: &Element| match role.attribute("f") {
        "" => role.attribute(number).to_owned(),
        tag => format!("{}-{}", role.attribute(number), tag.to_uppercase().replace(' ', "")),
    };
    roles.map(name).collect()
}

fn english(root: &Element, rolesets: &mut Rolesets) {
    for predicate in root.children("predicate") {
        for roleset in predicate.children("roleset").filter(|set| !set.attribute("id").is_empty()) {
            let id = roleset.attribute("id");
            let roles =
                numbered(roleset.children("roles").flat_map(|roles| roles.children("role")), "n");
            let aliases = roleset.children("aliases").flat_map(|aliases| aliases.children("alias"));
            let verbs = aliases.filter(|alias| alias.attribute("pos") == "v").map(Element::text);
            let own = id.rsplit_once('.').map_or(id, |(lemma, _)| lemma);
            let head = own.split('_').next().unwrap_or(own);
            let lemmas = verbs.chain([own, head, predicate.attribute("lemma")].map(String::from));
            for lemma in lemmas.filter(|lemma| !lemma.is_empty()) {
                rolesets.insert(&lemma, id, &roles);
            }
        }
    }
}

fn chinese(root: &Element, rolesets: &mut Rolesets) {
    let Some(lemma) = root.children("id").next().map(Element::text) else { return };
    for frameset in root.children("frameset") {
        let sense = frameset.attribute("id").trim_start_matches('f');
        let roles = numbered(frameset.children("role"), "argnum");
        rolesets.insert(&lemma, &format!("{lemma}.{sense:0>2}"), &roles);
    }
}
