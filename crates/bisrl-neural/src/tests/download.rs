use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;

use tempfile::TempDir;

use super::tiny::{REVISION, Tiny};
use crate::Error;
use crate::hub::{Hub, WEIGHTS, verify_folder};

/// What the mock hub does with the weights.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Missing,
    Cut,
    Garbled,
}

fn answer(mut stream: TcpStream, folder: &Path, fault: Fault) {
    let lines = BufReader::new(&stream).lines().map(Result::unwrap);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = request[0].split(' ').nth(1).unwrap();
    let file = path.strip_prefix(&format!("/test/tiny/resolve/{REVISION}/")).unwrap();
    let mut body = fs::read(folder.join(file)).unwrap();
    let size = body.len();
    let fault = if file == WEIGHTS { fault } else { Fault::None };
    let status = if fault == Fault::Missing { "404 Not Found" } else { "200 OK" };
    let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {size}\r\n\r\n");
    match fault {
        Fault::Cut => body.truncate(size / 2),
        Fault::Garbled => body[0] ^= 1,
        Fault::None | Fault::Missing => {}
    }
    let _ = stream.write_all(&[head.as_bytes(), &body].concat());
}

fn hub(tiny: &Tiny, cache: &TempDir, fault: Fault) -> Hub {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let folder = tiny.folder.path().to_owned();
    std::thread::spawn(move || {
        listener.incoming().for_each(|s| answer(s.unwrap(), &folder, fault))
    });
    Hub { cache: cache.path().join("hub"), endpoint, offline: false, quiet: true }
}

/// How many files there are.
fn files(path: &Path) -> usize {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| files(&entry.unwrap().path())).sum(),
        Err(_) => 1,
    }
}

#[test]
fn the_encoder_is_downloaded_once() {
    let (tiny, cache) = (Tiny::new(), TempDir::new().unwrap());
    let folder = hub(&tiny, &cache, Fault::None).fetch(&tiny.about()).unwrap();
    assert!(folder.ends_with(format!("hub/models--test--tiny/snapshots/{REVISION}")));
    verify_folder(&folder, &tiny.about()).unwrap();
    let broken = hub(&tiny, &cache, Fault::Missing);
    assert_eq!(broken.fetch(&tiny.about()).unwrap(), folder);

    fs::write(folder.join(WEIGHTS), "damaged later").unwrap();
    assert!(matches!(broken.fetch(&tiny.about()), Err(Error::Checksum { .. })));
}

#[test]
fn a_failed_download_names_the_option_and_leaves_nothing_broken() {
    for fault in [Fault::Missing, Fault::Cut, Fault::Garbled] {
        let (tiny, cache) = (Tiny::new(), TempDir::new().unwrap());
        let message = hub(&tiny, &cache, fault).fetch(&tiny.about()).unwrap_err().to_string();
        assert!(
            message.starts_with("cannot download") && message.contains("--encoder"),
            "{message}"
        );
        // Just the two good files.
        assert_eq!(files(cache.path()), 2, "{message}");
        hub(&tiny, &cache, Fault::None).fetch(&tiny.about()).unwrap();
    }
}

#[test]
fn nothing_is_downloaded_offline_or_without_a_name() {
    let (mut tiny, cache) = (Tiny::new(), TempDir::new().unwrap());
    let offline = Hub { offline: true, ..hub(&tiny, &cache, Fault::None) };
    assert!(offline.fetch(&tiny.about()).unwrap_err().to_string().contains("HF_HUB_OFFLINE"));
    tiny.about["encoder"] = ().into();
    assert!(matches!(hub(&tiny, &cache, Fault::None).fetch(&tiny.about()), Err(Error::Unnamed)));
    assert_eq!(files(cache.path()), 0);
}
