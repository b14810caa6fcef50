//! A parallel map that keeps its order.
//!
//! The workers take turns at the source, and whichever finishes the item that is due hands on
//! all that are ready. So there is no reading or writing thread to wake for each item, and a
//! source that blocks holds back no result.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

/// How many items a thread may be ahead of the slowest. It bounds the memory.
const LEAD: usize = 4;

struct Shared<I, W, T, S> {
    /// The items, and how many have been taken.
    source: Mutex<(I, usize)>,
    work: W,
    /// Hands a result to the sink, and says whether to go on.
    put: fn(&mut S, T) -> bool,
    window: usize,
    state: Mutex<State<T, S>>,
    /// Signals that the window has moved.
    room: Condvar,
    ended: Condvar,
}

struct State<T, S> {
    sink: Option<S>,
    /// The number of the item that is due.
    due: usize,
    ready: BTreeMap<usize, T>,
    workers: usize,
    /// Whether a worker waits for room.
    crowded: bool,
    stopped: bool,
    panic: Option<Box<dyn std::any::Any + Send>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<I: Iterator, W: Fn(I::Item) -> T, T, S> Shared<I, W, T, S> {
    fn take(&self) -> Option<(usize, I::Item)> {
        let (items, taken) = &mut *lock(&self.source);
        let mut state = lock(&self.state);
        while !state.stopped && *taken >= state.due + self.window {
            state.crowded = true;
            state = self.room.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        if state.stopped {
            return None;
        }
        drop(state);
        let item = items.next()?;
        *taken += 1;
        Some((*taken - 1, item))
    }

    fn deliver(&self, number: usize, result: T) {
        let state = &mut *lock(&self.state);
        state.ready.insert(number, result);
        while !state.stopped
            && let Some(result) = state.ready.remove(&state.due)
        {
            state.due += 1;
            state.stopped = !state.sink.as_mut().is_some_and(|sink| (self.put)(sink, result));
        }
        if std::mem::take(&mut state.crowded) {
            self.room.notify_all();
        }
    }

    fn serve(&self) {
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            while let Some((number, item)) = self.take() {
                self.deliver(number, (self.work)(item));
                // Another worker may be blocked in the source, and hold its lock.
                if lock(&self.state).stopped {
                    break;
                }
            }
        }));
        let mut state = lock(&self.state);
        state.workers -= 1;
        if let Err(panic) = outcome {
            (state.stopped, state.panic) = (true, Some(panic));
        }
        self.room.notify_all();
        self.ended.notify_all();
    }
}

/// Puts the result of each item into `sink`, in order, until `put` returns false. It then returns
/// at once, though a worker may still be blocked in `items`.
pub(super) fn drain<I, T, S>(
    items: I,
    threads: NonZeroUsize,
    work: impl Fn(I::Item) -> T + Send + Sync + 'static,
    sink: S,
    put: fn(&mut S, T) -> bool,
) -> S
where
    I: Iterator + Send + 'static,
    T: Send + 'static,
    S: Send + 'static,
{
    let (ready, sink) = (BTreeMap::new(), Some(sink));
    let shared = Arc::new(Shared {
        source: Mutex::new((items.fuse(), 0)),
        work,
        put,
        window: threads.get().saturating_mul(LEAD).min(usize::MAX / 2),
        state: Mutex::new(State {
            sink,
            due: 0,
            ready,
            workers: 0,
            crowded: false,
            stopped: false,
            panic: None,
        }),
        room: Condvar::new(),
        ended: Condvar::new(),
    });
    let mut state = lock(&shared.state);
    // Where the system refuses more threads, fewer give the same results.
    while threads.get() > 1 && state.workers < threads.get() {
        let shared = shared.clone();
        let Ok(_) = thread::Builder::new().spawn(move || shared.serve()) else { break };
        state.workers += 1;
    }
    if state.workers == 0 {
        state.workers = 1;
        drop(state);
        shared.serve();
        state = lock(&shared.state);
    }
    let busy = |state: &mut State<T, S>| state.workers > 0 && !state.stopped;
    let mut state = shared.ended.wait_while(state, busy).unwrap_or_else(PoisonError::into_inner);
    match (state.panic.take(), state.sink.take()) {
        (None, Some(sink)) => sink,
        (panic, _) => panic::resume_unwind(panic.unwrap_or_else(|| Box::new("the sink is gone"))),
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::sync::mpsc;

    use super::*;

    fn threads(count: usize) -> NonZeroUsize {
        NonZeroUsize::new(count).unwrap()
    }

    #[test]
    fn results_keep_their_order_and_the_source_stays_near() {
        for count in [1, 2, 5] {
            let taken = Arc::new(AtomicUsize::new(0));
            let counter = taken.clone();
            let items = (0..3000usize).inspect(move |_| _ = counter.fetch_add(1, Ordering::SeqCst));
            let slow = |item| {
                if item % 1000 == 0 {
                    thread::sleep(std::time::Duration::from_millis(20));
                }
                item
            };
            let note = |(seen, taken): &mut (Vec<_>, Arc<AtomicUsize>), item| {
                seen.push((item, taken.load(Ordering::SeqCst)));
                true
            };
            let (seen, _) = drain(items, threads(count), slow, (Vec::new(), taken), note);
            assert!(seen.iter().map(|&(item, _)| item).eq(0..3000));
            assert!(seen.iter().all(|&(item, taken)| taken <= item + count * LEAD + 2));
        }
    }

    #[test]
    fn a_source_that_blocks_holds_back_neither_a_result_nor_a_stop() {
        let (sender, receiver) = mpsc::channel();
        sender.send(7).unwrap();
        let stop = |sink: &mut Vec<i32>, item| {
            sink.push(item);
            false
        };
        assert_eq!(drain(receiver.into_iter(), threads(3), |n| n + 1, Vec::new(), stop), [8]);
    }

    #[test]
    fn a_panic_reaches_the_consumer() {
        let run = || drain(0..10, threads(2), |item: usize| [1, 2][item], (), |(), _| true);
        assert!(panic::catch_unwind(run).is_err());
    }
}
