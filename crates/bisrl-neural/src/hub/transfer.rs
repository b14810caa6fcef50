//! One file's download, which outlasts a busy server and a broken connection.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::Hub;

/// How long the hub may stay silent, and the longest wait that it may ask for.
const PATIENCE: Duration = Duration::from_secs(120);

/// How many requests in a row may bring nothing.
const TRIES: u32 = 5;

type Failure = Box<dyn std::error::Error>;

/// How a request ended short of the whole file.
enum Stop {
    /// Another may succeed, perhaps after the wait that the server asks for.
    Retry(Failure, Option<Duration>),
    Final(Failure),
}

/// The agent takes its proxy, and `NO_PROXY`, from the environment. It does not hand the token on
/// when it is redirected.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but is far lighter to build")]
fn agent(url: &str) -> Agent {
    // Left alone, the library would send HTTPS through `HTTP_PROXY`.
    let names =
        [url.split(':').next().unwrap_or_default(), "all"].map(|kind| format!("{kind}_proxy"));
    let is_set = |name: String| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let proxied =
        names.iter().any(|name| is_set(name.to_uppercase()) || is_set(name.to_lowercase()));
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots = roots.iter().map(|root| Certificate::from_der(root).to_owned());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::Specific(Arc::new(roots.collect())))
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder().tls_config(tls.build()).http_status_as_error(false);
    let config = config.proxy(Proxy::try_from_env().filter(|_| proxied));
    config.timeout_connect(Some(PATIENCE)).timeout_per_read(Some(PATIENCE)).build().new_agent()
}

/// Adds to `part` what it lacks of the file at `url`. The progress bar shows `name`.
pub(super) fn complete(hub: &Hub, url: &str, part: &Path, name: &str) -> Result<(), Failure> {
    let bar = if hub.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
    bar.set_style(ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {eta}")?);
    bar.set_message(name.to_owned());
    let (agent, file) = (agent(url), File::options().create(true).append(true).open(part)?);
    let (mut idle, mut longest) = (0, file.metadata()?.len());
    let outcome = loop {
        let (failure, asked) = match request(hub, &agent, url, &file, &bar) {
            Ok(()) => break Ok(()),
            Err(Stop::Final(failure)) => break Err(failure),
            Err(Stop::Retry(failure, asked)) => (failure, asked),
        };
        let length = file.metadata()?.len();
        idle = if length > longest { 1 } else { idle + 1 };
        longest = longest.max(length);
        if idle == TRIES {
            break Err(failure);
        }
        std::thread::sleep(asked.unwrap_or(hub.pause * (1 << (idle - 1))).min(PATIENCE));
    };
    bar.finish_and_clear();
    if outcome.is_err() && file.metadata()?.len() == 0 {
        std::fs::remove_file(part)?;
    }
    outcome
}

fn request(
    hub: &Hub,
    agent: &Agent,
    url: &str,
    mut file: &File,
    bar: &ProgressBar,
) -> Result<(), Stop> {
    let local = |error: io::Error| Stop::Final(error.into());
    let mut have = file.metadata().map_err(local)?.len();
    let mut request = agent.get(url);
    if let Some(token) = &hub.token {
        request = request.header("Authorization", format!("Bearer {token}"));
    }
    if have > 0 {
        request = request.header("Range", format!("bytes={have}-"));
    }
    let response = request.call().map_err(|error| match error {
        ureq::Error::Timeout(_) => Stop::Retry(error.into(), None),
        ureq::Error::Io(ref cause) if is_passing(cause) => Stop::Retry(error.into(), None),
        _ => Stop::Final(error.into()),
    })?;
    let answer = || format!("the server answers {}", response.status()).into();
    match response.status().as_u16() {
        206 => {}
        // The server sends the whole file again.
        200 => have = file.set_len(0).map(|()| 0).map_err(local)?,
        // The part is as long as the file already.
        416 if have > 0 => return Ok(()),
        408 | 429 | 500 | 502..=504 => {
            let asked =
                response.headers().get("Retry-After").and_then(|v| v.to_str().ok()?.parse().ok());
            return Err(Stop::Retry(answer(), asked.map(Duration::from_secs)));
        }
        _ => return Err(Stop::Final(answer())),
    }
    bar.set_length(have + response.body().content_length().unwrap_or(0));
    bar.set_position(have);
    match io::copy(&mut bar.wrap_read(response.into_body().into_reader()), &mut file) {
        Ok(_) => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(local(error)),
        Err(error) => Err(Stop::Retry(error.into(), None)),
    }
}

/// Whether a connection broke, as against there being no way to the server.
fn is_passing(error: &io::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, TimedOut, UnexpectedEof};
    matches!(
        error.kind(),
        BrokenPipe | ConnectionAborted | ConnectionReset | TimedOut | UnexpectedEof
    )
}
