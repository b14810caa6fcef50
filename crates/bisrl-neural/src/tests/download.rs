use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tempfile::TempDir;

use super::tiny::{REVISION, Tiny};
use crate::Error;
use crate::hub::{Hub, WEIGHTS, verify_folder};

/// What the mock hub does with a request for the weights.
#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Missing,
    Busy,
    Cut,
    Garbled,
    IgnoresRange,
}

/// The requests for the weights so far, in lower case.
type Log = Arc<Mutex<Vec<String>>>;

/// Answers with the faults in turn, the last one for ever.
fn answer(mut stream: TcpStream, folder: &Path, faults: &[Fault], log: &Log) {
    let lines = BufReader::new(&stream).lines().map(Result::unwrap);
    let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = request[0].split(' ').nth(1).unwrap();
    let file = path.strip_prefix(&format!("/test/tiny/resolve/{REVISION}/")).unwrap();
    let request = request.join("\n").to_lowercase();
    let mut fault = Fault::None;
    if file == WEIGHTS {
        let mut log = log.lock().unwrap();
        fault = faults[log.len().min(faults.len() - 1)];
        log.push(request.clone());
    }
    let range = request.split_once("range: bytes=").filter(|_| fault != Fault::IgnoresRange);
    let start = range.map_or(0, |(_, rest)| rest.split('-').next().unwrap().parse().unwrap());
    let mut body = fs::read(folder.join(file)).unwrap().split_off(start);
    let status = match fault {
        Fault::Missing => "404 Not Found",
        Fault::Busy => "429 Too Many Requests\r\nRetry-After: 0",
        _ if start > 0 => "206 Partial Content",
        _ => "200 OK",
    };
    let size = body.len();
    let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {size}\r\n\r\n");
    match fault {
        Fault::Cut => body.truncate(size / 2),
        Fault::Garbled => body[0] ^= 1,
        _ => {}
    }
    let _ = stream.write_all(&[head.as_bytes(), &body].concat());
}

fn logged_hub(tiny: &Tiny, cache: &TempDir, faults: &[Fault]) -> (Hub, Log) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let (folder, faults, log) = (tiny.folder.path().to_owned(), faults.to_vec(), Log::default());
    let own = log.clone();
    std::thread::spawn(move || {
        listener.incoming().for_each(|s| answer(s.unwrap(), &folder, &faults, &own))
    });
    let (cache, pause) = (cache.path().join("hub"), Duration::ZERO);
    (Hub { cache, endpoint, token: None, offline: false, quiet: true, pause }, log)
}

fn hub(tiny: &Tiny, cache: &TempDir, fault: Fault) -> Hub {
    logged_hub(tiny, cache, &[fault]).0
}

/// How many files there are, locks aside.
fn files(path: &Path) -> usize {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| files(&entry.unwrap().path())).sum(),
        Err(_) => usize::from(path.extension() != Some("lock".as_ref())),
    }
}

#[test]
fn a_busy_server_is_asked_again_and_a_cut_download_goes_on() {
    let (tiny, cache) = (Tiny::new(), TempDir::new().unwrap());
    let (hub, log) = logged_hub(&tiny, &cache, &[Fault::Busy, Fault::Cut, Fault::None]);
    let folder = Hub { token: Some("abc".into()), ..hub }.fetch(&tiny.about()).unwrap();
    let (log, half) = (log.lock().unwrap(), folder.join(WEIGHTS).metadata().unwrap().len() / 2);
    assert!(log.len() == 3 && log[2].contains(&format!("range: bytes={half}-")), "{log:?}");
    assert!(log.iter().all(|request| request.contains("authorization: bearer abc")));
    assert_eq!(files(cache.path()), 3);
}

#[test]
fn a_later_run_uses_up_the_part_that_a_stopped_one_left() {
    for (later, requests) in
        [(&[Fault::None][..], 1), (&[Fault::IgnoresRange], 1), (&[Fault::Garbled, Fault::None], 2)]
    {
        let (tiny, cache) = (Tiny::new(), TempDir::new().unwrap());
        logged_hub(&tiny, &cache, &[Fault::Cut, Fault::Missing])
            .0
            .fetch(&tiny.about())
            .unwrap_err();
        let (hub, log) = logged_hub(&tiny, &cache, later);
        verify_folder(&hub.fetch(&tiny.about()).unwrap(), &tiny.about()).unwrap();
        let log = log.lock().unwrap();
        assert!(log.len() == requests && log[0].contains("range: "), "{log:?}");
        assert_eq!(files(cache.path()), 3);
    }
}

#[test]
fn runs_that_start_together_download_once() {
    let (tiny, cache) = (Tiny::new(), TempDir::new().unwrap());
    let ((hub, log), about) = (logged_hub(&tiny, &cache, &[Fault::None]), tiny.about());
    std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| hub.fetch(&about).unwrap())));
    assert_eq!(log.lock().unwrap().len(), 1);
}

#[test]
fn the_variables_are_read_as_the_hubs_client_reads_them() {
    let user = TempDir::new().unwrap();
    fs::write(user.path().join("token"), "stored\n").unwrap();
    let hub = |variables: &[(&str, &str)]| {
        let get = |name: &str| Some(variables.iter().find(|set| set.0 == name)?.1.to_owned());
        let hub = Hub::from_variables(get, user.path(), true);
        (hub.cache.strip_prefix(user.path()).unwrap().to_owned(), hub.token)
    };
    assert_eq!(hub(&[("HF_HOME", "")]), (".cache/huggingface/hub".into(), None));
    assert_eq!(hub(&[("HF_HOME", "~")]), ("hub".into(), Some("stored".into())));
    assert_eq!(hub(&[("HF_HOME", "~/hf"), ("HF_TOKEN", "a")]), ("hf/hub".into(), Some("a".into())));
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
    for fault in [Fault::Missing, Fault::Busy, Fault::Garbled] {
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
