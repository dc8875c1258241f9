use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::OnceLock;
use std::{env, thread};

/// The validator recurses on nested types and control flow, and Rust gives a new thread only 2 MiB.
const STACK_BYTES: usize = 8 << 20;

/// Cargo passes on its `--jobs` in NUM_JOBS.
fn thread_count() -> usize {
    let jobs = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok());
    jobs.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from)
}

/// Applies `function` to the items on several threads, and returns the results in order.
pub fn map<T: Sync, R: Send + Sync>(items: &[T], function: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let Some(item) = items.get(index) else { break };
        results[index].get_or_init(|| function(item));
    };
    thread::scope(|scope| {
        for _ in 0..thread_count().min(items.len()) {
            if thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).is_err() {
                return work();
            }
        }
    });
    results.into_iter().map(|result| result.into_inner().expect("the threads have taken every item")).collect()
}
