use std::fs;

use super::tiny::Tiny;
use crate::hub::{FILES, WEIGHTS};
use crate::{Encoder, Error, Options, Precision};

fn check(spoil: impl FnOnce(&mut Tiny), expected: &str) {
    let mut tiny = Tiny::new();
    spoil(&mut tiny);
    let message = tiny.load(Precision::Int8).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn every_file_of_the_encoder_is_verified() {
    for file in FILES {
        let spoil = |tiny: &mut Tiny| fs::write(tiny.folder.path().join(file), "{}").unwrap();
        check(spoil, &format!("{file} has the wrong checksum"));
    }
    check(|tiny| fs::remove_file(tiny.folder.path().join(WEIGHTS)).unwrap(), WEIGHTS);
}

#[test]
fn heads_that_do_not_fit_are_refused() {
    check(|tiny| tiny.about["format"] = 3.into(), "its format is 3");
    check(|tiny| tiny.about["labels"]["treebanks"] = 1.into(), "treebank is out of range");
    check(|tiny| tiny.about["labels"]["roles"] = ["A0"].into(), "heads.role.weight");
    check(|tiny| drop(tiny.heads.0.remove("heads.first.distance")), "heads.first.distance");
    let change = "encoder.layers.1.merge.weight";
    check(|tiny| drop(tiny.heads.0.insert(change.into(), vec![3, 3])), change);
}

#[test]
fn other_files_are_not_heads() {
    let tiny = Tiny::new();
    for file in FILES.into_iter().chain(["absent"]) {
        let options = Options { heads: Some(tiny.folder.path().join(file)), ..Options::default() };
        let error = Encoder::from_dir(&tiny.folder, &options).unwrap_err();
        assert!(matches!(&error, Error::File { path, .. } if path.ends_with(file)), "{error}");
    }
}

#[test]
fn the_built_in_heads_are_read_and_refuse_another_encoder() {
    let error = Encoder::from_dir(Tiny::new().folder, &Options::default()).unwrap_err();
    assert!(matches!(error, Error::Checksum { .. }), "{error}");
}
